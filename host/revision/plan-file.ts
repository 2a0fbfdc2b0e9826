/** Reads plans that are files in the session's directory. */
import { stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { countChars, LIMITS } from '../contract.ts'
import { failureOf, orRefuse, Refusal } from '../contract/refusal.ts'
import type { Session } from '../dsh/port.ts'
import { sha256 } from '../hash.ts'
import { frontMatterOf, normalized } from '../plan/markdown/blocks.ts'
import { todosOf } from '../plan/markdown/todos.ts'
import { typedPath } from '../plan/typed-path.ts'
import { spelledOnDisk } from './disk.ts'

/** Four bytes a character, and as much again for front matter. */
export const MAX_BYTES = 8 * LIMITS.planChars

export interface PlanFile {
  /** From the session's directory. */
  path: string
  /** Without a BOM or front matter other than to-dos, and with plain line endings. */
  plan: string
  writtenAt: number
}

export function pathOf(session: Session, typed: string): Promise<string> {
  return spelledOnDisk(session.location().directory, typedPath(typed).replace(/^~(?=\/)/, homedir))
}

/** `head` is the front matter, with the blank lines before the plan. One that lists to-dos is part of the plan. */
export function partsOf(text: string): { head: string; plan: string } {
  const whole = normalized(text)
  const frontMatter = frontMatterOf(whole)
  if (todosOf(frontMatter.split('\n')).length > 0) return { head: '', plan: whole }
  const plan = whole.slice(frontMatter.length).replace(/^\s*\n/, '')
  return { head: whole.slice(0, whole.length - plan.length), plan }
}

export async function readPlanAt(session: Session, named: string): Promise<PlanFile> {
  const { path, text } = await session.files.read(named, MAX_BYTES)
  const { plan } = partsOf(text)
  // DSH looks for binary data only at the start of a file.
  if (plan.includes('\0')) throw new Refusal('file-not-text', { detail: named })
  if (plan.trim() === '') throw new Refusal('file-empty', { detail: named })
  if (countChars(plan) > LIMITS.planChars) throw new Refusal('file-too-long', { detail: named })
  const { mtimeMs } = await orRefuse('file-failed', () => stat(join(session.location().directory, path)))
  return { path, plan, writtenAt: mtimeMs }
}

export async function readPlanFile(session: Session, typed: string): Promise<PlanFile> {
  const named = await pathOf(session, typed)
  return readPlanAt(session, named).catch((error: unknown) => {
    // A name may really start with `@` or a quote.
    if (failureOf(error).code !== 'file-missing' || named === typed.trim()) throw error
    return readPlanAt(session, typed.trim()).catch(() => Promise.reject(error))
  })
}

/** Is equal for texts that would be read from a file as the same plan. */
export const hashAsFile = (text: string): string => sha256(partsOf(text).plan.trimEnd())
