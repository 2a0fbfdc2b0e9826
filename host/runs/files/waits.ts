/** Finds what others changed while a run waited, which no look at an executor's work has seen. */
import { attemptIn, gapIn, hasArrived, isAtWork } from '../model/attempts.ts'
import { checkoutOf } from '../model/checkouts.ts'
import { type Attempt, isOver, type Run } from '../model/run.ts'
import type { Span } from '../model/spans.ts'
import { awaitsFolder } from '../observation/locate.ts'
import type { FileServices } from './services.ts'

/** The work of such an attempt is in no span that counts, and must not be taken for somebody else's. */
const isUnread = (attempt: Attempt): boolean => attempt.undone === true || gapIn(attempt) !== undefined

/** An undo of single files amends earlier attempts, so the spans are put in order by their times. */
function timelineOf({ attempts }: Run): { attempt: Attempt; span: Omit<Span, 'after' | 'to'> & Partial<Span> }[] {
  const all = attempts.flatMap(attempt => {
    const { spans = [], open = [] } = attempt.checkpoints ?? {}
    return isUnread(attempt) ? [] : [spans, open].flat().map(span => ({ attempt, span }))
  })
  return all.sort((a, b) => a.span.from - b.span.from)
}

/** A wait follows the work of the attempt in this session. Without `after`, it is still going on. */
type Wait = Omit<Span, 'after'> & { sessionId: string; directory: string; after?: string }

function waitsIn(run: Run): Wait[] {
  const arrived = run.attempts.filter(hasArrived)
  const timeline = timelineOf(run)
  return timeline.flatMap(({ span: { after: before, to: from, unclosed, later, ...span } }, index): Wait | [] => {
    const attempt = timeline.slice(0, index + 1).findLast(one => one.span.amends === undefined)?.attempt
    if (!attempt || before === undefined || from === undefined || unclosed || later) return []
    const following = arrived[arrived.indexOf(attempt) + 1]
    const next = timeline[index + 1]
    const isLast = !timeline.slice(index + 1).some(one => one.attempt === attempt && one.span.amends === undefined)
    if (isLast && (attempt.checkpoints!.leftJobs || (following && isUnread(following)))) return []
    const directory = checkoutOf(run, span)
    const wait = { sessionId: attempt.sessionId, directory, before, from, by: 'others' as const }
    if (!next) return isOver(run) || run.undoing || arrived.some(isAtWork) ? [] : { ...wait, to: Date.now() }
    const isWait = !next.span.later && checkoutOf(run, next.span) === directory
    return isWait ? { ...wait, after: next.span.before, to: next.span.from } : []
  })
}

/** Files that cannot be looked at cost only this list. */
async function filesNow({ dsh, checkpoints, preferences }: FileServices, run: Run, wait: Wait): Promise<string> {
  if (!preferences.settings().checkpoints || awaitsFolder(run, wait)) return wait.before
  return checkpoints.take(wait.directory, wait.before).catch((error: unknown) => {
    dsh.warn(`could not look at what changed in ${wait.directory} while the run waited: ${String(error)}`)
    return wait.before
  })
}

/** Returns the waits after an attempt's work in which files changed, up to now. */
export async function waitsAfter(services: FileServices, run: Run, attempt: Attempt): Promise<Span[]> {
  const own = waitsIn(run).filter(({ sessionId }) => sessionId === attempt.sessionId)
  const spans: Span[] = []
  for (const wait of own) spans.push({ ...wait, after: wait.after ?? (await filesNow(services, run, wait)) })
  return spans.filter(({ before, after }) => before !== after)
}

/** Records the wait that is going on. This comes before a decision that may end the run, since no look follows that. */
export async function endWait(services: FileServices, run: Run): Promise<void> {
  const { runs, engine } = services
  const wait = waitsIn(run).find(({ after }) => after === undefined)
  if (!wait) return
  const { sessionId, ...span } = wait
  const after = await filesNow(services, run, wait)
  const now = runs.get(run.ref)
  const isStill = now && waitsIn(now).some(one => one.after === undefined && one.from === wait.from)
  if (after === wait.before || !isStill) return
  const { headAfter } = attemptIn(now, sessionId)!.checkpoints!.spans.findLast(one => one.amends === undefined)!
  const ended = [{ ...span, after, headBefore: headAfter, headAfter }]
  engine.dispatch(run.ref, { type: 'looked', sessionId, ended, at: wait.to })
}
