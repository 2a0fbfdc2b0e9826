/** Plans that are files in the session's directory. */
import { stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { extname, join } from 'node:path'
import { countChars, LIMITS } from '../contract.ts'
import { failureOf, orRefuse, Refusal } from '../contract/refusal.ts'
import type { Session } from '../dsh/port.ts'
import { frontMatterOf, normalized } from '../plan/markdown/blocks.ts'
import { typedPath } from '../plan/typed-path.ts'

/** Four bytes a character, and as much again for front matter. */
const MAX_BYTES = 8 * LIMITS.planChars

export interface PlanFile {
  /** From the session's directory. */
  path: string
  /** Without a BOM or front matter, and with plain line endings. */
  plan: string
  writtenAt: number
}

const pathOf = (typed: string) => typedPath(typed).replace(/^~(?=\/)/, homedir)

export async function readPlanFile(session: Session, typed: string): Promise<PlanFile> {
  const named = pathOf(typed)
  const read = (path: string) => session.files.read(path, MAX_BYTES)
  const { path, text } = await read(named).catch((error: unknown) => {
    // A name may really start with `@` or a quote.
    if (failureOf(error).code !== 'file-missing' || named === typed.trim()) throw error
    return read(typed.trim()).catch(() => Promise.reject(error))
  })
  const whole = normalized(text)
  const plan = whole.slice(frontMatterOf(whole).length).replace(/^\s*\n/, '')
  // DSH looks for binary data only at the start of a file.
  if (plan.includes('\0')) throw new Refusal('file-not-text', { detail: named })
  if (plan.trim() === '') throw new Refusal('file-empty', { detail: named })
  if (countChars(plan) > LIMITS.planChars) throw new Refusal('file-too-long', { detail: named })
  const { mtimeMs } = await orRefuse('file-failed', () => stat(join(session.location().directory, path)))
  return { path, plan, writtenAt: mtimeMs }
}

/** A name without an extension gets `.md`. */
export async function writePlanFile(
  session: Session,
  typed: string,
  plan: string,
  overwrite: boolean,
): Promise<{ path: string }> {
  const path = pathOf(typed)
  if (/(^|\/)\.{0,2}$/.test(path)) throw new Refusal('file-is-folder', { detail: path })
  return session.files.write(extname(path) === '' ? `${path}.md` : path, plan, overwrite)
}
