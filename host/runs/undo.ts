/** Takes back what phases did to the files, and takes that back in turn. */
import type { Pair } from '../checkpoints/compare.ts'
import type { Failure, RunRef, UndoConsent, UndoOutcome, UndoPreview } from '../contract.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import { checkDirectory } from '../execution/checks.ts'
import type { Services } from '../execution/services.ts'
import { spansOf } from './checkpointed.ts'
import { refreshed } from './driver.ts'
import { release } from './end.ts'
import { refuseIf } from './obstacles.ts'
import { apply, type Attempt, hasArrived, isBusy, isDone, isOver, isStarted, type Run } from './run.ts'
import { isWithin, keptDirectory, type Undoing } from './spans.ts'
import { attemptsFrom, isStill } from './undo-offers.ts'
import { finishUndo } from './undoing.ts'

/** The first phase to undo, or `reinstate` for the last undo itself. */
export type Target = number | 'reinstate'

interface Work {
  undoing: Omit<Undoing, 'at' | 'pair'>
  pairs: (Pair & { interrupted?: boolean })[]
}

async function workOf(services: Services, { ref }: Run, target: Target): Promise<Work> {
  // The checkpoint after an executor's last turn may be under way.
  await services.tracking.locks.allFree()
  const run = services.runs.get(ref)
  if (!run || !isStill(run)) throw new Refusal('run-changed')
  if (target === 'reinstate') {
    const last = run.undos?.at(-1)
    if (!last) throw new Refusal('run-changed')
    const { position, sessionIds, pair } = last
    return { undoing: { position, sessionIds, reinstates: true }, pairs: pair ? [pair] : [] }
  }
  const attempts = attemptsFrom(run, target)
  if (attempts.length === 0) throw new Refusal('run-changed')
  const found = await spansOf(services, run, attempts)
  if ('gap' in found) throw new Refusal('no-checkpoints')
  return { undoing: { position: target, sessionIds: attempts.map(({ sessionId }) => sessionId) }, pairs: found.spans }
}

/** Also one that goes on after its run has finished. */
const isAtWork = (attempt: Attempt): boolean =>
  hasArrived(attempt) ? isBusy(attempt) || attempt.seen!.running : attempt.handoff!.state === 'starting'

/** In this run or another. One that a crash cut off is stored as being at work, so those are read again. */
async function obstacleIn(services: Services, directory: string): Promise<Failure | null> {
  const likely = services.runs.list().filter(({ setup, attempts }) => {
    const other = keptDirectory(setup.location)
    return (isWithin(other, directory) || isWithin(directory, other)) && attempts.some(isAtWork)
  })
  const runs = await Promise.all(likely.map(run => refreshed(services, run)))
  const atWork = runs.flatMap(({ attempts }) => attempts).find(isAtWork)
  return atWork ? { code: 'executor-at-work', sessionId: atWork.sessionId } : null
}

export async function previewUndo(services: Services, run: Run, target: Target): Promise<UndoPreview> {
  const { checkpoints } = services
  const directory = keptDirectory(run.setup.location)
  await checkDirectory(directory)
  const { undoing, pairs } = await workOf(services, run, target)
  const attempts = run.attempts.filter(({ sessionId }) => undoing.sessionIds.includes(sessionId))
  const last = pairs.at(-1)
  return orRefuse('undo-failed', async () => ({
    ...(await checkpoints.previewUndo(directory, pairs)),
    directory,
    positions: [...new Set(attempts.map(({ position }) => position))].sort((a, b) => a - b),
    submodules: last ? (await checkpoints.unseen(directory, last.after)).submodules : [],
    interrupted: pairs.some(({ interrupted }) => interrupted),
    obstacle: await obstacleIn(services, directory),
  }))
}

/** Call it with the plan's lock. */
export async function undo(services: Services, run: Run, target: Target, consent: UndoConsent): Promise<UndoOutcome> {
  const { runs, checkpoints } = services
  const { ref } = run
  const directory = keptDirectory(run.setup.location)
  await checkDirectory(directory)
  refuseIf(await obstacleIn(services, directory))
  const { undoing, pairs } = await workOf(services, run, target)
  const { pair, left } = await orRefuse('undo-failed', () => checkpoints.prepareUndo(directory, pairs, consent))
  // Reading the files takes long enough for one to have begun.
  refuseIf(await obstacleIn(services, directory))
  await runs.commit(ref, { type: 'undoing', undoing: { ...undoing, pair, left, at: Date.now() } })
  const outcome = await finishUndo(services, ref)
  await leaveBehind(services, ref)
  return { ...outcome, left: [...left, ...outcome.left].sort() }
}

/** Undone executors are no longer reminded of the plan, and a run that a later one took over from does not reopen. */
async function leaveBehind(services: Services, ref: RunRef): Promise<void> {
  const { runs, dsh } = services
  const run = runs.get(ref)!
  const later = runs.get({ ...ref, number: ref.number + 1 })
  if (later && isStarted(later) && !isOver(run)) runs.note(ref, { type: 'ended', at: Date.now() })
  const unfinished = run.attempts.filter(attempt => attempt.undone && !isDone(attempt))
  // The undo is on record, so a restart finishes it if this save fails.
  const tasks = [runs.save(ref), ...unfinished.map(attempt => release(services, run, attempt))]
  for (const task of await Promise.allSettled(tasks)) {
    if (task.status === 'rejected') dsh.warn(`after an undo: ${String(task.reason)}`)
  }
}

/** The run as an undo would leave it, for a preview. */
export function asIfUndone(run: Run, position: number): Run {
  const sessionIds = attemptsFrom(run, position).map(({ sessionId }) => sessionId)
  if (sessionIds.length === 0) return run
  return apply(apply(run, { type: 'undoing', undoing: { position, sessionIds, at: 0 } }), { type: 'undone' })
}
