/** Reads from a run's spans the work that is to be committed, and divides it into commits. */
import { recordedWork, type Work } from '../../commits/work.ts'
import type { CommitPreview, OmittedFile } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { requireDirectory } from '../../session/requirements.ts'
import { attemptsFrom } from '../model/attempts.ts'
import { baseOf, checkoutOf, seenFrom } from '../model/checkouts.ts'
import { madeCommits } from '../model/commits.ts'
import type { Attempt, Run } from '../model/run.ts'
import { authorOf, isWork, type Span, type Undo } from '../model/spans.ts'
import { undosOfCommitted } from '../model/undo-offers.ts'
import { spansOf } from './attempt-spans.ts'
import { doubtsIn, workIn } from './compared.ts'
import type { FileServices } from './services.ts'

/** A part is the work that one phase did before the run turned to another. It becomes one commit. */
export interface Part {
  position: number
  sessionIds: string[]
}

export interface Committable extends Pick<CommitPreview, 'unsure' | 'gap'> {
  work: Work
  /** The work's stretches name these by their index. */
  parts: Part[]
  elsewhere: OmittedFile[]
}

type OwnSpan = Span & { attempt: Attempt; isUndo: boolean }

const byTime = (a: Span, b: Span): number => a.from - b.from

/**
 * Work that was committed and then undone is still in git. If the run has gone on or finished since, its next commit must
 * take that out, so these undos count as part of the work that followed, or else of the last.
 */
function undosToCommit(run: Run, spans: OwnSpan[]): { undo: Undo; next: OwnSpan }[] {
  return undosOfCommitted(run).flatMap(undo => {
    const next = spans.find(({ from }) => from >= undo.at) ?? (run.finished ? spans.at(-1) : undefined)
    return next ? { undo, next } : []
  })
}

async function ownSpansOf(services: FileServices, run: Run): Promise<{ spans: OwnSpan[] } & Pick<Committable, 'gap'>> {
  const workOf = (attempt: Attempt, spans: Span[]): OwnSpan[] =>
    spans
      .filter(span => isWork(span) && span.before !== span.after)
      .map(span => ({ ...span, attempt, isUndo: span.amends !== undefined }))
  const attempts = attemptsFrom(run, 0)
  const read = await Promise.all(attempts.map(attempt => spansOf(services, run, [attempt])))
  const inForce = read.flatMap(({ spans }, at) => workOf(attempts[at]!, spans)).sort(byTime)
  const undos = undosToCommit(run, inForce)
  const undone = run.attempts
    .filter(({ undone, sessionId }) => undone && undos.some(({ undo }) => undo.sessionIds.includes(sessionId)))
    .flatMap(attempt => workOf(attempt, attempt.checkpoints?.spans ?? []))
  const undoing = undos.flatMap(({ undo: { pairs, at }, next: { attempt } }) =>
    pairs.map(({ before, after, directory }) => ({
      before,
      after,
      directory,
      from: at,
      to: at,
      attempt,
      isUndo: true,
    })),
  )
  return { spans: [...undone, ...undoing, ...inForce].sort(byTime), gap: read.flatMap(({ gaps }) => gaps)[0] }
}

/** An undo of single files begins no part, since it takes back the work of several phases at once. */
function divided(run: Run, spans: OwnSpan[]): { parts: Part[]; pairs: Parameters<typeof recordedWork>[2] } {
  const committed = new Set(madeCommits(run).flatMap(({ sessionIds }) => sessionIds))
  const parts: Part[] = []
  const pairs = spans.map(({ before, after, headBefore, headAfter, attempt, amends, isUndo }) => {
    const { position, sessionId } = attempt
    const last = parts.at(-1)
    if (!last || (last.position !== position && amends === undefined)) parts.push({ position, sessionIds: [sessionId] })
    else if (last.position === position && !last.sessionIds.includes(sessionId)) last.sessionIds.push(sessionId)
    const heads = { since: headBefore?.commit, until: headAfter?.commit }
    return { part: parts.length - 1, before, after, ...heads, isUndo, hasCommit: committed.has(sessionId) }
  })
  return { parts, pairs }
}

/** The commits are made in the checkout where the run last changed a file. */
export async function committableOf(services: FileServices, run: Run, withUnsure: boolean): Promise<Committable> {
  const { spans, gap } = await ownSpansOf(services, run)
  if (spans.length === 0) throw new Refusal(gap ? 'no-checkpoints' : 'nothing-to-commit')
  const directory = checkoutOf(run, spans.findLast(({ isUndo }) => !isUndo) ?? spans[0]!)
  await requireDirectory(directory)
  const { here = [], away = [] } = Object.groupBy(spans, span =>
    checkoutOf(run, span) === directory ? 'here' : 'away',
  )
  const unsure = here.filter(span => authorOf(span) === 'unsure')
  const pathsIn = async (some: Span[]): Promise<string[]> =>
    (await workIn(services, run, some)).map(({ path }) => seenFrom(directory, baseOf(run), path))
  const [doubted, moved] = await Promise.all([pathsIn(unsure), pathsIn(away)])
  const included = here.filter(span => withUnsure || !unsure.includes(span))
  const { parts, pairs } = divided(run, included)
  const periods = included.filter(({ isUndo }) => !isUndo)
  return {
    work: await recordedWork(services.checkpoints.reader, directory, pairs, periods),
    parts,
    elsewhere: moved.map(path => ({ path, reason: 'other-checkout' })),
    unsure: doubted.length > 0 ? { doubts: doubtsIn(unsure), paths: doubted } : undefined,
    gap,
  }
}
