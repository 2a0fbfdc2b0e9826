/** Takes back what phases did to the files, and takes that back in turn. */
import { existsSync } from 'node:fs'
import type { CheckpointGap, Failure, RunRef, UndoConsent, UndoOutcome, UndoPreview } from '../../contract.ts'
import { orRefuse, Refusal } from '../../contract/refusal.ts'
import { requireDirectory } from '../../session/requirements.ts'
import type { Services } from '../../services.ts'
import { digestOf } from '../../plan/hash.ts'
import { baseOf, byCheckout, checkoutsOf, seenFrom } from './locate.ts'
import { spansOf, unseenIn } from './attempt-spans.ts'
import { refreshed } from '../engine/driver.ts'
import { release } from '../executor/end.ts'
import { refuseIf } from '../start/obstacles.ts'
import { apply, type Attempt, hasArrived, isBusy, isDone, isOver, isStarted, type Run } from '../model/run.ts'
import { isWithin, keptDirectory, pairsOf, type PlacedPair, type Span, type Undoing } from '../model/spans.ts'
import { attemptsFrom, barsUndo, isStill } from '../model/undo-offers.ts'
import { finishUndo } from './write-undo.ts'

/** The first phase to undo, or `reinstate` for the last undo itself. */
export type Target = number | 'reinstate'

interface Work {
  /** As it is once its checkpoints are on record. */
  run: Run
  undoing: Omit<Undoing, 'at' | 'pair'>
  pairs: (PlacedPair & Partial<Span>)[]
  gap?: CheckpointGap
}

/** The work that was done in one checkout. */
interface Share {
  directory: string
  pairs: Work['pairs']
  /** One of its paths, as the user sees it. */
  shown(path: string): string
}

async function workOf(services: Services, { ref }: Run, target: Target): Promise<Work> {
  // The checkpoint after an executor's last turn may be under way.
  await services.tracking.locks.allFree()
  const run = services.runs.get(ref)
  if (!run || !isStill(run)) throw new Refusal('run-changed')
  if (target === 'reinstate') {
    const last = run.undos?.at(-1)
    if (!last) throw new Refusal('run-changed')
    const { position, sessionIds } = last
    return { run, undoing: { position, sessionIds, reinstates: true }, pairs: pairsOf(last) }
  }
  const attempts = attemptsFrom(run, target)
  if (attempts.length === 0) throw new Refusal('run-changed')
  const { spans, gaps } = await spansOf(services, run, attempts)
  if (gaps.some(barsUndo) || (gaps.length > 0 && spans.length === 0)) throw new Refusal('no-checkpoints')
  const sessionIds = attempts.map(({ sessionId }) => sessionId)
  return { run, undoing: { position: target, sessionIds }, pairs: spans, gap: gaps[0] }
}

/** A worktree that has been removed has nothing to take back. It is refused if no checkout is left. */
async function sharesOf({ run, pairs }: Work): Promise<Share[]> {
  const base = baseOf(run)
  const all = byCheckout(run, pairs)
  const there = all.filter(([directory]) => existsSync(directory))
  if (there.length === 0) await requireDirectory(all[0]?.[0] ?? base)
  return there.map(([directory, own]) => ({ directory, pairs: own, shown: path => seenFrom(base, directory, path) }))
}

const previewsOf = ({ checkpoints }: Services, shares: Share[]) =>
  Promise.all(shares.map(({ directory, pairs }) => checkpoints.previewUndo(directory, pairs)))

/** The pairs to restore, and the files that are left alone. */
async function prepare(
  services: Services,
  shares: Share[],
  { digest, overwrite }: UndoConsent,
): Promise<Pick<Undoing, 'pair' | 'morePairs'> & { left: string[] }> {
  const previews = await previewsOf(services, shares)
  if (digestOf(previews.map(preview => preview.digest)) !== digest) throw new Refusal('files-changed')
  const ticked = new Set(overwrite)
  const prepared: PlacedPair[] = []
  let left: string[] = []
  for (const [index, { directory, pairs, shown }] of shares.entries()) {
    const preview = previews[index]!
    const own = preview.files.map(({ path }) => path).filter(path => ticked.has(shown(path)))
    const found = await services.checkpoints.prepareUndo(directory, pairs, { digest: preview.digest, overwrite: own })
    if (found.pair) prepared.push({ ...found.pair, directory })
    left = left.concat(found.left.map(shown))
  }
  const [pair, ...morePairs] = prepared
  return { pair, ...(morePairs.length > 0 && { morePairs }), left }
}

/** Also one that goes on after its run has finished. */
const isAtWork = (attempt: Attempt): boolean =>
  hasArrived(attempt) ? isBusy(attempt) || attempt.seen!.running : attempt.handoff!.state === 'starting'

/** In this run or another. One that a crash cut off is stored as being at work, so those are read again. */
async function obstacleIn(services: Services, run: Run): Promise<Failure | null> {
  const directoriesOf = (one: Run): string[] => [keptDirectory(one.setup.location), ...checkoutsOf(one)]
  const isShared = (other: string): boolean =>
    directoriesOf(run).some(directory => isWithin(other, directory) || isWithin(directory, other))
  const likely = services.runs
    .list()
    .filter(other => other.attempts.some(isAtWork) && directoriesOf(other).some(isShared))
  const runs = await Promise.all(likely.map(other => refreshed(services, other)))
  const atWork = runs.flatMap(({ attempts }) => attempts).find(isAtWork)
  return atWork ? { code: 'executor-at-work', sessionId: atWork.sessionId } : null
}

export async function previewUndo(services: Services, asked: Run, target: Target): Promise<UndoPreview> {
  const work = await workOf(services, asked, target)
  const { run, undoing, pairs } = work
  const shares = await sharesOf(work)
  const attempts = run.attempts.filter(({ sessionId }) => undoing.sessionIds.includes(sessionId))
  return orRefuse('undo-failed', async () => {
    const [previews, unseen] = await Promise.all([previewsOf(services, shares), unseenIn(services, run, pairs)])
    const files = shares.flatMap(({ shown }, at) =>
      previews[at]!.files.map(file => ({ ...file, path: shown(file.path) })),
    )
    const vanished = shares.flatMap(({ shown }, at) => previews[at]!.vanished.map(shown))
    return {
      directory: baseOf(run),
      positions: [...new Set(attempts.map(({ position }) => position))].sort((a, b) => a - b),
      files: files.sort((a, b) => (a.path < b.path ? -1 : 1)),
      submodules: unseen.submodules,
      ...(vanished.length > 0 && { vanished }),
      gap: work.gap ?? unseen.gap,
      interrupted: pairs.some(({ interrupted }) => interrupted),
      obstacle: await obstacleIn(services, run),
      digest: digestOf(previews.map(({ digest }) => digest)),
    }
  })
}

/** Call it with the plan's lock. */
export async function undo(services: Services, run: Run, target: Target, consent: UndoConsent): Promise<UndoOutcome> {
  const { ref } = run
  refuseIf(await obstacleIn(services, run))
  const work = await workOf(services, run, target)
  const shares = await sharesOf(work)
  const prepared = await orRefuse('undo-failed', () => prepare(services, shares, consent))
  // Reading the files takes long enough for one to have begun.
  refuseIf(await obstacleIn(services, work.run))
  await services.runs.commit(ref, { type: 'undoing', undoing: { ...work.undoing, ...prepared, at: Date.now() } })
  const outcome = await finishUndo(services, ref)
  await leaveBehind(services, ref)
  return { ...outcome, left: [...prepared.left, ...outcome.left].sort() }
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
