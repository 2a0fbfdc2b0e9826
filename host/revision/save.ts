/** Saves a plan to a file in the session's directory. */
import { join } from 'node:path'
import { failureOf, Refusal } from '../contract/refusal.ts'
import { frontMatterOf, normalized } from '../plan/markdown/blocks.ts'
import type { Subject } from '../session/subject.ts'
import { spelledOnDisk } from './disk.ts'
import { planFileOf } from './kept-in.ts'
import { markupOf, ownerOf } from './markup.ts'
import { MAX_BYTES, partsOf, pathOf } from './plan-file.ts'
import type { RevisionServices } from './services.ts'
import { noteCopy } from './stale.ts'

/** A file that is missing, or is no plan, has nothing to keep. */
const NOTHING_TO_KEEP = new Set(['file-missing', 'file-not-text', 'file-too-long'])

/** Any other ending, such as that of "plan v1.2" or "Move to Node.js", is part of the name. */
const TEXT_EXTENSION = /\.(md|markdown|mdx|mdc|mdown|mkd|txt|text|rst|adoc|org)$/i

/** The plan, or an earlier version, was read from this file or saved to it. */
function isOwnFile({ revisions }: Pick<RevisionServices, 'revisions'>, subject: Subject, path: string): boolean {
  const absolute = join(subject.session.location().directory, path)
  return (
    ownerOf(subject).versions.some(({ origin }) => origin.kind === 'file' && origin.path === path) ||
    (markupOf(revisions, subject).copies ?? []).some(copy => copy.path === absolute)
  )
}

/** Where to propose saving the plan: to its file, or to the one that an earlier version came from. */
export function ownFileOf(services: Pick<RevisionServices, 'revisions'>, subject: Subject): string | undefined {
  const read = ownerOf(subject).versions.flatMap(({ origin }) => (origin.kind === 'file' ? origin.path : []))
  return planFileOf(services, subject) ?? read.at(-1)
}

/** The plan's own file keeps what reading it dropped: its front matter and its line endings. */
async function inPlaceOf(services: RevisionServices, subject: Subject, path: string, text: string): Promise<string> {
  const old = await subject.session.files
    .read(path, MAX_BYTES)
    .catch((error: unknown) => (NOTHING_TO_KEEP.has(failureOf(error).code) ? undefined : Promise.reject(error)))
  if (!old || !isOwnFile(services, subject, old.path)) return text
  const plan = normalized(text)
  const head = frontMatterOf(plan) ? '' : partsOf(old.text).head.replace(/[^\n]$/, '$&\n')
  return old.text.includes('\r\n') ? (head + plan).replaceAll('\n', '\r\n') : head + plan
}

/** `text` is the plan or the user's edit of it. A new name without a text file's extension gets `.md`. */
export async function savePlan(
  services: RevisionServices,
  subject: Subject,
  text: string,
  typed: string,
  overwrite: boolean,
): Promise<{ path: string }> {
  const { session } = subject
  const named = await pathOf(session, typed)
  if (/(^|\/)\.{0,2}$/.test(named)) throw new Refusal('file-is-folder', { detail: named })
  const isWhole = TEXT_EXTENSION.test(named) || isOwnFile(services, subject, named)
  const path = isWhole ? named : await spelledOnDisk(session.location().directory, named.replace(/\.?$/, '.md'))
  const saved = await session.files.write(
    path,
    overwrite ? await inPlaceOf(services, subject, path, text) : text,
    overwrite,
  )
  await noteCopy(services, subject, saved.path, text)
  return saved
}
