/** Whether the files that a plan names have changed since it was written. */
import { join } from 'node:path'
import type { Revising } from '../contract.ts'
import { fingerprintOf, resembles } from '../plan/fingerprint.ts'
import { latestPlan } from '../plan/plans.ts'
import type { Subject } from '../session/subject.ts'
import type { Copy, Markup } from '../storage/revisions.ts'
import { changeMarkup, type CurrentMarkup, markupOf } from './markup.ts'
import { findNamedFiles, namedAmong, staleAmong } from './named-files.ts'
import type { RevisionServices } from './services.ts'

/** When a plan was written, and which of the files that it names have existed since. */
type Knowledge = Pick<Copy, 'writtenAt' | 'datedByFile' | 'files'>

const workingDirectoryOf = ({ session }: Subject) => session.location().directory
const union = (...lists: string[][]) => [...new Set(lists.flat())].sort()

/** Without the note only a change may go unseen, which is no reason to keep the user from the plan. */
function note(
  { revisions, dsh }: Pick<RevisionServices, 'revisions' | 'dsh'>,
  subject: Subject,
  change: (markup: CurrentMarkup) => Partial<Markup>,
) {
  return changeMarkup(revisions, subject, change).catch((error: unknown) =>
    dsh.warn(`could not note the plan's files: ${String(error)}`),
  )
}

function withCopy({ copies = [] }: CurrentMarkup, path: string, text: string, known: Knowledge): Copy[] {
  const { writtenAt, datedByFile, files } = known
  const copy = { path, notedAt: Date.now(), fingerprint: fingerprintOf(text), writtenAt, datedByFile, files }
  return [...copies.filter(other => other.path !== path), copy]
}

/** A file's own date moves with every touch, so a plan that was saved or read before goes by what was known then. */
function rememberedOf({ revisions }: Pick<RevisionServices, 'revisions'>, subject: Subject): Knowledge {
  const { origin, plan, writtenAt } = subject.plan
  if (origin.kind !== 'file') return { writtenAt, datedByFile: false, files: [] }
  const directory = workingDirectoryOf(subject)
  const copy = revisions.copiesAt(join(directory, origin.path)).find(({ fingerprint }) => resembles(plan, fingerprint))
  if (!copy) return { writtenAt, datedByFile: true, files: [] }
  return { ...copy, files: namedAmong(directory, plan, copy.files).present }
}

/** The first time that it is asked, the answer is noted. */
async function knowledgeOf(services: RevisionServices, subject: Subject): Promise<Knowledge> {
  const { origin, plan } = subject.plan
  const directory = workingDirectoryOf(subject)
  const noted = markupOf(services.revisions, subject).files
  const remembered = rememberedOf(services, subject)
  const found = await findNamedFiles(directory, plan, !noted?.length)
  const known = { ...remembered, files: union(noted ?? [], remembered.files, found) }
  if (!noted?.length && known.files.length > 0) {
    await note(services, subject, markup => ({
      files: markup.files ?? known.files,
      ...(origin.kind === 'file' && { copies: withCopy(markup, join(directory, origin.path), plan, known) }),
    }))
  }
  return known
}

export async function notePlansFiles(services: RevisionServices, sessionId: string): Promise<void> {
  try {
    const session = await services.dsh.open(sessionId)
    const plan = session && latestPlan(sessionId, session.entries())
    if (plan) await knowledgeOf(services, { session, plan })
  } catch (error) {
    services.dsh.warn(`could not look for the plan's files: ${String(error)}`)
  }
}

/** Remembers what is known of a plan whose `text` has been saved at `path`, for whichever session opens that. */
export async function noteCopy(
  services: RevisionServices,
  subject: Subject,
  path: string,
  text: string,
): Promise<void> {
  const directory = workingDirectoryOf(subject)
  const known = await knowledgeOf(services, subject)
  const files = union(known.files, text === subject.plan.plan ? [] : await findNamedFiles(directory, text, true))
  await note(services, subject, markup => ({
    copies: withCopy(markup, join(directory, path), text, { ...known, files }),
  }))
}

export async function stalenessOf(
  services: RevisionServices,
  subject: Subject,
): Promise<Pick<Revising, 'stale' | 'undated'>> {
  const directory = workingDirectoryOf(subject)
  const { writtenAt, datedByFile, files } = await knowledgeOf(services, subject)
  const stale = await staleAmong(directory, files, writtenAt)
  if (!datedByFile) return { stale }
  const { absent } = namedAmong(directory, subject.plan.plan, files)
  return files.length + absent.length === 0 ? { stale } : { stale, undated: { since: writtenAt, absent } }
}
