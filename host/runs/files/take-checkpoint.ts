/** Takes the checkpoints that end one span of work and begin the next. */
import { existsSync } from 'node:fs'
import { gapOf, Unkept } from '../../checkpoints/unkept.ts'
import type { Dsh } from '../../dsh/port.ts'
import { runKey } from '../engine/store.ts'
import { attemptIn, isDone } from '../model/attempts.ts'
import { checkoutOf, checkoutsOf, keptDirectory } from '../model/checkouts.ts'
import type { CheckpointEvent } from '../model/events.ts'
import { type Attempt, isOver, isOverFor, type Run } from '../model/run.ts'
import { authorOf, type OpenSpan, type Span } from '../model/spans.ts'
import type { CheckpointStep } from '../model/steps.ts'
import { awaitsFolder, checkoutAt } from '../observation/locate.ts'
import { divideByAuthor } from './authorship.ts'
import { prune } from './prune.ts'
import type { FileServices } from './services.ts'
import { hasActedSince } from './unwatched.ts'

/** A look is a checkpoint, with where git's HEAD was. */
type Look = Pick<Span, 'after' | 'to' | 'headAfter'> & { directory: string }

const keyOf = ({ ref }: Run, sessionId: string): string => `${runKey(ref)}/${sessionId}`

/** An `Unkept` is a known reason, which the run shows. */
function warnIfUnforeseen(dsh: Pick<Dsh, 'warn'>, error: unknown): void {
  if (!(error instanceof Unkept)) dsh.warn(`could not take a checkpoint: ${String(error)}`)
}

export function checkpointFailure(dsh: Pick<Dsh, 'warn'>, sessionId: string, error: unknown): CheckpointEvent {
  warnIfUnforeseen(dsh, error)
  return { type: 'checkpoint-failed', sessionId, gap: gapOf(error), at: Date.now() }
}

/** Ends a span at a look, and gives each author of its changes a span of their own. */
async function ended(services: FileServices, run: Run, sessionId: string, open: OpenSpan, look: Look): Promise<Span[]> {
  const { checkpoints, actions } = services
  const { directory, headAfter } = look
  const span = { ...open, ...look }
  if (open.by === 'others') {
    const mayBeOwn =
      open.interrupted && span.before !== span.after && (await hasActedSince(services, run, sessionId, open.from))
    return [{ ...span, interrupted: mayBeOwn || undefined }]
  }
  const hasMoved = open.headBefore && headAfter && open.headBefore.logged !== headAfter.logged
  const commits = hasMoved ? await commitsSince(services, directory, open.headBefore!) : []
  const whole = { ...span, commits: commits.length > 0 ? commits : undefined }
  const recorded = actions.recorded(keyOf(run, sessionId))
  return recorded && !open.interrupted ? divideByAuthor(checkpoints, whole, sessionId, recorded) : [whole]
}

/** A repository that cannot be read costs only the list of commits. */
function commitsSince(
  { dsh, checkpoints }: FileServices,
  directory: string,
  head: NonNullable<Span['headBefore']>,
): Promise<NonNullable<Span['commits']>> {
  return checkpoints.heads.commitsSince(directory, head).catch((error: unknown) => {
    dsh.warn(`could not read the commits in ${directory}: ${String(error)}`)
    return []
  })
}

/** An unfinished attempt that rests is waiting for the user, and what changes meanwhile is somebody else's. */
function whileResting(run: Run, attempt: Attempt, directory: string): OpenSpan | undefined {
  const { spans, leftJobs } = attempt.checkpoints!
  const last = spans.at(-1)
  const isWaiting = !isOver(run) && !isDone(attempt) && attempt === run.attempts.at(-1)
  if (!isWaiting || !last || last.unclosed || checkoutOf(run, last) !== directory) return undefined
  const doubt = leftJobs ? 'background' : undefined
  return { before: last.after, from: last.to, headBefore: last.headAfter, by: 'others', doubt }
}

async function withEditsMarked({ checkpoints }: FileServices, directory: string, span: Span): Promise<Span> {
  if (authorOf(span) === 'others' || span.before === span.after) return span
  return { ...span, hasEdits: (await checkpoints.reader.edited(directory, span)).length > 0 || undefined }
}

async function lookAround(
  services: FileServices,
  run: Run,
  { sessionId, directory, next }: CheckpointStep,
): Promise<CheckpointEvent | undefined> {
  const { checkpoints, preferences, actions } = services
  const attempt = attemptIn(run, sessionId)!
  const { open } = attempt.checkpoints!
  if (!open && !preferences.settings().checkpoints) throw new Unkept({ reason: 'off' })
  if (open && awaitsFolder(run, open)) {
    // The span stays open for the folder's return, unless other work would then be counted into it.
    if (Object.values(run.presence ?? {}).some(presence => presence?.isActing))
      throw new Error(`${directory} was missing`)
    return undefined
  }
  // When a worktree is removed, its session carries on in the main checkout.
  if (open && !existsSync(directory)) {
    const at = Date.now()
    return { type: 'looked', sessionId, ended: [{ ...open, after: open.before, to: at, unclosed: true }], at }
  }

  if (next?.isActing) actions.record(keyOf(run, sessionId))
  const [after, headAfter, isCrowded] = await Promise.all([
    checkpoints.take(directory, open?.before, checkoutsOf(run).includes(directory)),
    checkpoints.heads.headOf(directory),
    checkpoints.isCrowded(directory),
  ])
  const at = Date.now()
  const before = open ?? whileResting(run, attempt, directory)
  const spans = before ? await ended(services, run, sessionId, before, { directory, after, headAfter, to: at }) : []
  const marked = await Promise.all(spans.map(span => withEditsMarked(services, directory, span)))
  // Pruning takes long, so it waits until the executor rests.
  if (isCrowded && !next) void prune(services, directory)
  const begun: OpenSpan | undefined = next && {
    before: after,
    from: at,
    directory,
    headBefore: headAfter,
    by: next.isActing ? undefined : 'others',
    doubt: next.hasJobs ? 'background' : undefined,
    // Undoing the undo must bring back the attempt's work, and not what its session was asked meanwhile.
    later: isOverFor(run, attempt) || attempt.undone || undefined,
  }
  return { type: 'looked', sessionId, ended: marked, open: begun, at }
}

export async function takeCheckpoint(
  services: FileServices,
  run: Run,
  step: CheckpointStep,
): Promise<CheckpointEvent | undefined> {
  const { dsh, actions } = services
  const { sessionId } = step
  const event = await lookAround(services, run, step).catch((error: unknown) =>
    checkpointFailure(dsh, sessionId, error),
  )
  if (event?.type !== 'looked' || !step.next?.isActing) actions.forget(keyOf(run, sessionId))
  return event
}

/** A directory's first checkpoint reads every file, so it is taken while the user reads the plan. */
export async function prepareCheckpoints(
  { dsh, checkpoints, preferences }: FileServices,
  sessionId: string,
): Promise<void> {
  try {
    const session = preferences.settings().checkpoints ? await dsh.open(sessionId) : undefined
    if (session) await checkpoints.prepare(checkoutAt(session.location()) ?? keptDirectory(session.location()))
  } catch (error) {
    // The run's own checkpoint will fail for the same reason, and the run shows it then.
    warnIfUnforeseen(dsh, error)
  }
}
