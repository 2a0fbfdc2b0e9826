/** Whether the files that a plan names have changed since it was written. */
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Revising } from '../contract.ts'
import { fingerprintOf, resembling } from '../plan/fingerprint.ts'
import { latestPlan } from '../plan/plans.ts'
import type { Subject } from '../session/subject.ts'
import type { Copy, Markup } from '../storage/revisions.ts'
import { changeMarkup, type CurrentMarkup, markupOf, revisionOf } from './markup.ts'
import { findNamedFiles, fromDirectory, namedAmong, staleAmong } from './named-files.ts'
import { hashAsFile } from './plan-file.ts'
import type { RevisionServices } from './services.ts'

/** When a plan was written, and which of the files that it names have existed since. */
type Knowledge = Required<Pick<Copy, 'writtenAt' | 'datedByFile' | 'files' | 'namedLater'>>

const workingDirectoryOf = ({ session }: Subject) => session.location().directory
const union = (...lists: string[][]) => [...new Set(lists.flat())].sort()
const pathsOf = (files: { path: string }[]) => files.map(({ path }) => path)
const countFiles = ({ files, namedLater = [] }: Copy | Knowledge) => files.length + namedLater.length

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

function withCopy(
  { copies = [] }: CurrentMarkup,
  directory: string,
  from: string,
  text: string,
  known: Knowledge,
): Copy[] {
  const path = join(directory, from)
  const copy = { path, directory, notedAt: Date.now(), ...fingerprintOf(text), hash: hashAsFile(text), ...known }
  return [...copies.filter(other => other.path !== path), copy]
}

/** What was known of a copy, as far as `plan` still names those files and they lie in `directory`. */
function inheritedFrom(copy: Copy, directory: string, plan: string): Knowledge {
  const { writtenAt, datedByFile, files, namedLater = [] } = copy
  const here = (path: string) => fromDirectory(directory, join(copy.directory ?? directory, path))
  const later = namedLater.map(({ path, namedAt }) => ({ path: here(path), namedAt }))
  const inside = [...files.map(here), ...pathsOf(later)].filter(path => !path.startsWith('../'))
  const named = new Set(namedAmong(directory, plan, inside).present)
  return {
    writtenAt,
    datedByFile,
    files: files.map(here).filter(path => named.has(path)),
    namedLater: later.filter(({ path }) => named.has(path)),
  }
}

/**
 * A file's own date moves with every touch, so a plan that was saved or read before goes by what was known then. So does
 * a copy of it under another name.
 */
function rememberedOf({ revisions }: Pick<RevisionServices, 'revisions'>, subject: Subject): Knowledge {
  const { origin, plan, writtenAt } = subject.plan
  const unknown = { writtenAt, datedByFile: origin.kind === 'file', files: [], namedLater: [] }
  if (origin.kind !== 'file') return unknown
  const directory = workingDirectoryOf(subject)
  const nearby = revisions.copies().filter(({ path }) => !fromDirectory(directory, path).startsWith('../'))
  const alike = resembling(plan, nearby)
  const own = alike.find(({ match }) => match.path === join(directory, origin.path))
  if (own) return inheritedFrom(own.match, directory, plan)
  for (const { match } of alike.toSorted((a, b) => b.share - a.share)) {
    const known = inheritedFrom(match, directory, plan)
    // Two plans from one template share much of their text, and few of their files.
    if (2 * countFiles(known) > countFiles(match)) return known
  }
  return unknown
}

/** The first time that it is asked, the answer is noted. */
async function knowledgeOf(services: RevisionServices, subject: Subject): Promise<Knowledge> {
  const { origin, plan } = subject.plan
  const directory = workingDirectoryOf(subject)
  const noted = markupOf(services.revisions, subject).files
  const remembered = rememberedOf(services, subject)
  const found = await findNamedFiles(directory, plan, !noted?.length)
  const later = new Set(pathsOf(remembered.namedLater))
  const known = { ...remembered, files: union(noted ?? [], remembered.files, found).filter(path => !later.has(path)) }
  if (!noted?.length && known.files.length > 0) {
    await note(services, subject, markup => ({
      files: markup.files ?? known.files,
      ...(origin.kind === 'file' && { copies: withCopy(markup, directory, origin.path, plan, known) }),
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

/** The files that only the user's edit names. One that has not been noted counts as named at `otherwise`. */
async function namedInEdit(
  directory: string,
  { text, namedLater }: NonNullable<Markup['revision']>,
  known: Knowledge,
  otherwise: { namedAt: number; searching: boolean },
): Promise<Knowledge['namedLater']> {
  const noted = new Map(namedLater?.map(({ path, namedAt }) => [path, namedAt]))
  const found = await findNamedFiles(directory, text, otherwise.searching)
  const inPlan = new Set([...known.files, ...pathsOf(known.namedLater)])
  return union(found, namedAmong(directory, text, [...noted.keys()]).present)
    .filter(path => !inPlan.has(path))
    .map(path => ({ path, namedAt: noted.get(path) ?? otherwise.namedAt }))
}

/** Starts watching the files that the stored edit adds to its plan. */
export async function noteEdit(services: RevisionServices, subject: Subject): Promise<void> {
  const edit = revisionOf(services.revisions, subject)
  if (!edit) return
  try {
    const otherwise = { namedAt: Date.now(), searching: true }
    const known = await knowledgeOf(services, subject)
    const namedLater = await namedInEdit(workingDirectoryOf(subject), edit, known, otherwise)
    if (isDeepStrictEqual(namedLater, edit.namedLater ?? [])) return
    await note(services, subject, ({ revision }) =>
      revision?.hash === edit.hash ? { revision: { ...revision, namedLater } } : {},
    )
  } catch (error) {
    services.dsh.warn(`could not look for the edit's files: ${String(error)}`)
  }
}

async function knowledgeWithEdit(services: RevisionServices, subject: Subject): Promise<Knowledge> {
  const known = await knowledgeOf(services, subject)
  const edit = revisionOf(services.revisions, subject)
  if (!edit) return known
  const otherwise = { namedAt: known.writtenAt, searching: false }
  const added = await namedInEdit(workingDirectoryOf(subject), edit, known, otherwise)
  return { ...known, namedLater: [...known.namedLater, ...added] }
}

/** Remembers what is known of a plan whose `text` has been saved at `path`, for whichever session opens that. */
export async function noteCopy(
  services: RevisionServices,
  subject: Subject,
  path: string,
  text: string,
): Promise<void> {
  const known = await (text === subject.plan.plan ? knowledgeOf : knowledgeWithEdit)(services, subject)
  await note(services, subject, markup => ({
    copies: withCopy(markup, workingDirectoryOf(subject), path, text, known),
  }))
}

export async function stalenessOf(
  services: RevisionServices,
  subject: Subject,
): Promise<Pick<Revising, 'stale' | 'undated'>> {
  const directory = workingDirectoryOf(subject)
  const { writtenAt, datedByFile, files, namedLater } = await knowledgeWithEdit(services, subject)
  const watched = [...files.map(path => ({ path, namedAt: writtenAt })), ...namedLater]
  const stale = await staleAmong(directory, watched)
  if (!datedByFile) return { stale }
  const { absent } = namedAmong(directory, subject.plan.plan, pathsOf(watched))
  return watched.length + absent.length === 0 ? { stale } : { stale, undated: { since: writtenAt, absent } }
}
