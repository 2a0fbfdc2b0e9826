/** Works out what an undo, or the undoing of one, would do to the files. It writes none. */
import { existsSync } from 'node:fs'
import type { CheckpointGap, Failure, UndoConsent, UndoPreview } from '../../contract.ts'
import { orRefuse, Refusal, refuseIf } from '../../contract/refusal.ts'
import { digestOf } from '../../hash.ts'
import { requireDirectory } from '../../session/requirements.ts'
import type { RunReader } from '../engine/store.ts'
import { asIfWritten } from '../model/apply.ts'
import { attemptsFrom, currentAttempts, isAtWork } from '../model/attempts.ts'
import { baseOf, byCheckout, seenFrom, shareFiles } from '../model/checkouts.ts'
import { isInTransit } from '../model/offers.ts'
import type { Attempt, Run } from '../model/run.ts'
import type { PlacedPair, Span, Undo } from '../model/spans.ts'
import { statusOf } from '../model/status.ts'
import { barsUndo } from '../model/undo-offers.ts'
import { spansOf, unseenIn } from './attempt-spans.ts'
import type { FileServices } from './services.ts'

/** An undo targets the first phase to undo, or `reinstate` for the last undo itself. */
export type UndoTarget = number | 'reinstate'

interface WorkToUndo {
  /** This is the run as it is once its checkpoints are on record. */
  run: Run
  undo: Pick<Undo, 'position' | 'sessionIds' | 'reinstates'>
  pairs: (PlacedPair & Partial<Span>)[]
  gap?: CheckpointGap
}

/** A share is the work that was done in one checkout. */
interface Share {
  directory: string
  pairs: WorkToUndo['pairs']
  /** Turns a path in this checkout into the path that the user sees. */
  shown(path: string): string
}

async function workToUndo(services: FileServices, asked: Run, target: UndoTarget): Promise<WorkToUndo> {
  const { runs, engine } = services
  // The checkpoint after an executor's last turn in these files may be under way.
  const sharing = runs.list().filter(other => shareFiles(asked, other))
  await Promise.all(sharing.map(({ ref }) => engine.checkpointed(ref)))
  const run = runs.get(asked.ref)
  if (!run || isInTransit(statusOf(run))) throw new Refusal('run-changed')
  if (target === 'reinstate') {
    const last = run.undos?.at(-1)
    if (!last) throw new Refusal('run-changed')
    const { position, sessionIds } = last
    return { run, undo: { position, sessionIds, reinstates: true }, pairs: last.pairs }
  }
  const attempts = attemptsFrom(run, target)
  if (attempts.length === 0) throw new Refusal('run-changed')
  const { spans, gaps } = await spansOf(services, run, attempts)
  const away = gaps.find(({ reason }) => reason === 'folder-away')
  if (away) throw new Refusal('directory-missing', { detail: away.detail })
  if (gaps.some(barsUndo) || (gaps.length > 0 && spans.length === 0)) throw new Refusal('no-checkpoints')
  const sessionIds = attempts.map(({ sessionId }) => sessionId)
  return { run, undo: { position: target, sessionIds }, pairs: spans, gap: gaps[0] }
}

/**
 * Divides the work by checkout. A worktree that has been removed has nothing to take back, and the undo is refused if
 * no checkout is left.
 */
async function sharesOf({ run, pairs }: WorkToUndo): Promise<Share[]> {
  const base = baseOf(run)
  const all = byCheckout(run, pairs)
  const there = all.filter(([directory]) => existsSync(directory))
  if (there.length === 0) await requireDirectory(all[0]?.[0] ?? base)
  return there.map(([directory, own]) => ({ directory, pairs: own, shown: path => seenFrom(base, directory, path) }))
}

const previewsOf = ({ checkpoints }: Pick<FileServices, 'checkpoints'>, shares: Share[]) =>
  Promise.all(shares.map(({ directory, pairs }) => checkpoints.previewUndo(directory, pairs)))

/**
 * Stores both sides of each file that the undo changes. Returns the pairs to restore, and the files that are left
 * alone.
 */
async function keepBothSides(
  services: FileServices,
  shares: Share[],
  { digest, overwrite }: UndoConsent,
): Promise<Pick<Undo, 'pairs' | 'left'>> {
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
  return { pairs: prepared, left }
}

/** An executor of this run or of another may be changing the same files. */
function obstacleIn(runs: RunReader, run: Run): Failure | null {
  const sharing = runs.list().filter(other => shareFiles(run, other))
  const atWork = sharing.flatMap(({ attempts }) => attempts).find(isAtWork)
  return atWork ? { code: 'executor-at-work', sessionId: atWork.sessionId } : null
}

const positionsOf = (attempts: Attempt[]): number[] =>
  [...new Set(attempts.map(({ position }) => position))].sort((a, b) => a - b)

export async function previewUndo(services: FileServices, asked: Run, target: UndoTarget): Promise<UndoPreview> {
  const work = await workToUndo(services, asked, target)
  const { run, undo, pairs } = work
  const shares = await sharesOf(work)
  const attempts = run.attempts.filter(({ sessionId }) => undo.sessionIds.includes(sessionId))
  const positions = positionsOf(attempts)
  const counting = currentAttempts(asIfWritten(run, undo))
  return orRefuse('undo-failed', async () => {
    const [previews, unseen] = await Promise.all([previewsOf(services, shares), unseenIn(services, run, pairs)])
    const files = shares.flatMap(({ shown }, at) =>
      previews[at]!.files.map(file => ({ ...file, path: shown(file.path) })),
    )
    const vanished = shares.flatMap(({ shown }, at) => previews[at]!.vanished.map(shown))
    return {
      directory: baseOf(run),
      positions,
      stayWaiting: undo.reinstates ? positions.filter(position => !counting[position]) : [],
      files: files.sort((a, b) => (a.path < b.path ? -1 : 1)),
      submodules: unseen.submodules,
      ...(vanished.length > 0 && { vanished }),
      gap: work.gap ?? unseen.gap,
      interrupted: pairs.some(({ interrupted }) => interrupted),
      obstacle: obstacleIn(services.runs, run),
      digest: digestOf(previews.map(({ digest }) => digest)),
    }
  })
}

/** Returns the undo that the user has agreed to, with both sides of each file in the checkpoints. */
export async function prepareUndo(
  services: FileServices,
  run: Run,
  target: UndoTarget,
  consent: UndoConsent,
): Promise<Undo> {
  refuseIf(obstacleIn(services.runs, run))
  const work = await workToUndo(services, run, target)
  const shares = await sharesOf(work)
  const kept = await orRefuse('undo-failed', () => keepBothSides(services, shares, consent))
  // Reading the files takes long enough for an executor to have begun.
  refuseIf(obstacleIn(services.runs, work.run))
  return { ...work.undo, ...kept, at: Date.now() }
}
