/** Works out what an undo, the undoing of one, or bringing files back would do to the files. It writes none. */
import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { repositoryOf } from '../../checkpoints/repository.ts'
import type { Stretch } from '../../checkpoints/reversal.ts'
import type {
  CheckpointGap,
  Commit,
  Failure,
  UndoConsent,
  UndoFile,
  UndoPreview,
  UnrestoredRepositories,
} from '../../contract.ts'
import { orRefuse, Refusal, refuseIf } from '../../contract/refusal.ts'
import { digestOf } from '../../hash.ts'
import { requireDirectory } from '../../session/requirements.ts'
import type { RunReader } from '../engine/store.ts'
import { asIfWritten } from '../model/apply.ts'
import { attemptsFrom, currentAttempts, isAtWork } from '../model/attempts.ts'
import { baseOf, byCheckout, seenFrom, shareFiles } from '../model/checkouts.ts'
import { isInTransit } from '../model/offers.ts'
import type { Attempt, Run } from '../model/run.ts'
import { authorOf, type PlacedPair, type Span, type Undo } from '../model/spans.ts'
import { statusOf } from '../model/status.ts'
import { barsUndo, keptUndos } from '../model/undo-offers.ts'
import { spansOf, unseenIn } from './attempt-spans.ts'
import { keptChangesIn } from './changes.ts'
import { doubtsIn, unlessEmpty } from './compared.ts'
import { commitsThatStay, currentBranch, obstacleOfBranch } from './git-state.ts'
import { directoriesOf } from './prune.ts'
import type { FileServices } from './services.ts'

/**
 * An undo targets the first phase to undo, `reinstate` for the last undo itself, the files that the undo at a given
 * time removed, or one file that a phase or the whole run changed.
 */
export type UndoTarget = number | 'reinstate' | { removedAt: number } | { position?: number; path: string }

interface WorkToUndo {
  /** This is the run as it is once its checkpoints are on record. */
  run: Run
  undo: Pick<Undo, 'position' | 'sessionIds' | 'reinstates' | 'bringsBack' | 'removedAt' | 'takesBack'>
  /** The undo concerns only these paths. */
  only?: string[]
  pairs: (PlacedPair & Partial<Span> & Pick<Stretch, 'author'>)[]
  gap?: CheckpointGap
}

/** A share is the work that was done in one checkout. */
interface Share {
  directory: string
  pairs: WorkToUndo['pairs']
  /** Turns a path in this checkout into the path that the user sees. */
  shown(path: string): string
}

const gapOfUndo = ({ damaged }: Undo): CheckpointGap | undefined => (damaged ? { reason: 'damaged' } : undefined)

async function workToUndo(services: FileServices, asked: Run, target: UndoTarget): Promise<WorkToUndo> {
  const { runs, engine, checkpoints } = services
  // The checkpoint after an executor's last turn in these files may be under way.
  const sharing = runs.list().filter(other => shareFiles(asked, other))
  await Promise.all(sharing.map(({ ref }) => engine.checkpointed(ref)))
  // What damage has cost must be on record before the work is read from it.
  await orRefuse('undo-failed', () => Promise.all(directoriesOf(asked).map(one => checkpoints.inspect(one))))
  const run = runs.get(asked.ref)
  if (!run || isInTransit(statusOf(run))) throw new Refusal('run-changed')
  if (target === 'reinstate') {
    const last = run.undos?.at(-1)
    if (!last) throw new Refusal('run-changed')
    const { position, sessionIds } = last
    return { run, undo: { position, sessionIds, reinstates: true }, pairs: last.pairs, gap: gapOfUndo(last) }
  }
  if (typeof target === 'number') return workFrom(services, run, target)
  if ('path' in target) return workOnFile(services, run, target.path, target.position)
  const kept = keptUndos(run).find(({ at }) => at === target.removedAt)
  if (!kept) throw new Refusal('no-checkpoints')
  const undo = { position: kept.position, sessionIds: [], bringsBack: true, removedAt: kept.at }
  return { run, undo, pairs: kept.pairs, gap: gapOfUndo(kept) }
}

async function workOnFile(services: FileServices, run: Run, path: string, position?: number): Promise<WorkToUndo> {
  const work = await workFrom(services, run, position ?? 0)
  const change = (await keptChangesIn(services, run, position)).find(one => one.path === path)
  if (!change) throw new Refusal('no-such-change')
  return { ...work, undo: { ...work.undo, sessionIds: [], takesBack: path }, only: [path, change.oldPath ?? path] }
}

async function workFrom(services: FileServices, run: Run, position: number): Promise<WorkToUndo> {
  const attempts = attemptsFrom(run, position)
  if (attempts.length === 0) throw new Refusal('run-changed')
  const { spans, gaps } = await spansOf(services, run, attempts)
  const away = gaps.find(({ reason }) => reason === 'folder-away')
  if (away) throw new Refusal('directory-missing', { detail: away.detail })
  if (gaps.some(barsUndo) || (gaps.length > 0 && spans.length === 0)) throw new Refusal('no-checkpoints')
  const sessionIds = attempts.map(({ sessionId }) => sessionId)
  // What others did after the run's end shows as a change since, like anything else that happened later.
  const concerned = spans.filter(span => !span.later || authorOf(span) !== 'others')
  const pairs = concerned.map(span => ({ ...span, author: authorOf(span) }))
  return { run, undo: { position, sessionIds }, pairs, gap: gaps[0] }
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
  Promise.all(shares.map(({ directory, pairs }) => checkpoints.undoer.preview(directory, pairs)))

/** Tells whether the work removed the `.git` of the checkout itself, which is still gone. */
const hasLostRepository = ({ directory, pairs }: Share): boolean =>
  pairs.some(({ author, headBefore, headAfter }) => author !== 'others' && headBefore && !headAfter) &&
  !repositoryOf(directory)

function repositoriesIn(
  shares: Share[],
  previews: Awaited<ReturnType<typeof previewsOf>>,
): UndoPreview['repositories'] {
  const all = (list: keyof UnrestoredRepositories): string[] =>
    shares.flatMap(({ shown }, at) => previews[at]!.repositories[list].map(shown))
  const lost = shares.filter(hasLostRepository).map(({ directory }) => `${basename(directory)}/`)
  const [staying, withoutHistory] = [all('staying'), [...lost, ...all('withoutHistory')]]
  return staying.length + withoutHistory.length > 0 ? { staying, withoutHistory } : undefined
}

/** Bringing files back writes only those that the user has named, and deletes none. */
function isChosen({ undo, only }: WorkToUndo, consent: UndoConsent): (file: UndoFile) => boolean {
  const [ticked, unticked] = [new Set(consent.overwrite), new Set(consent.keep)]
  if (undo.bringsBack) return ({ path, action }) => action === 'restore' && ticked.has(path)
  return ({ path, conflict }) =>
    (only?.includes(path) ?? true) && !unticked.has(path) && (!conflict || ticked.has(path))
}

/**
 * Stores both sides of each file that the undo changes. Returns the pairs to restore, and the files that are left
 * alone.
 */
async function keepBothSides(
  services: FileServices,
  work: WorkToUndo,
  shares: Share[],
  consent: UndoConsent,
): Promise<Pick<Undo, 'pairs' | 'left' | 'paths' | 'repositories'>> {
  const previews = await previewsOf(services, shares)
  if (digestOf(previews.map(preview => preview.digest)) !== consent.digest) throw new Refusal('files-changed')
  const isTaken = isChosen(work, consent)
  const prepared: PlacedPair[] = []
  let left: string[] = []
  let paths: string[] = []
  for (const [index, { directory, pairs, shown }] of shares.entries()) {
    const { files, digest } = previews[index]!
    const chosen = files.filter(file => isTaken({ ...file, path: shown(file.path) })).map(({ path }) => path)
    const found = await services.checkpoints.undoer.prepare(directory, pairs, digest, chosen)
    if (found.pair) prepared.push({ ...found.pair, directory, branch: await currentBranch(services, directory) })
    left = left.concat(found.left.map(shown))
    const unwritten = new Set(found.left)
    paths = paths.concat(chosen.filter(path => !unwritten.has(path)).map(shown))
  }
  if (work.undo.bringsBack || work.only) return { pairs: prepared, paths }
  return { pairs: prepared, left, repositories: repositoriesIn(shares, previews) }
}

/** Files that the user picks one by one can be brought back on any branch. */
async function obstacleOfBranches(
  services: FileServices,
  { run, undo }: WorkToUndo,
  shares: Share[],
): Promise<Failure | null> {
  if (undo.bringsBack) return null
  const obstacles = await Promise.all(
    shares.map(({ directory, pairs }) => obstacleOfBranch(services, run, directory, pairs)),
  )
  return obstacles.find(obstacle => obstacle !== null) ?? null
}

/** Returns what git holds of these files that the undo does not take back. */
async function stayingInGit(
  services: FileServices,
  { run, undo: { sessionIds } }: WorkToUndo,
  shares: Share[],
  files: UndoFile[],
): Promise<{ commits: Commit[]; staged: string[] }> {
  const all = await Promise.all(
    shares.map(async ({ directory, pairs, shown }) => ({
      commits: await commitsThatStay(services, { run, sessionIds }, directory, pairs),
      staged: ((await services.checkpoints.heads.stagedIn(directory)) ?? []).map(shown),
    })),
  )
  const staged = new Set(all.flatMap(one => one.staged))
  return {
    commits: all.flatMap(({ commits }) => commits),
    staged: files.map(({ path }) => path).filter(path => staged.has(path)),
  }
}

/** An executor of this run or of another may be changing the same files. */
export function obstacleIn(runs: RunReader, run: Run): Failure | null {
  const sharing = runs.list().filter(other => shareFiles(run, other))
  const atWork = sharing.flatMap(({ attempts }) => attempts).find(isAtWork)
  return atWork ? { code: 'executor-at-work', sessionId: atWork.sessionId } : null
}

const positionsOf = (attempts: Attempt[]): number[] =>
  [...new Set(attempts.map(({ position }) => position))].sort((a, b) => a - b)

export async function previewUndo(services: FileServices, asked: Run, target: UndoTarget): Promise<UndoPreview> {
  const work = await workToUndo(services, asked, target)
  const { run, undo, pairs, only } = work
  const shares = await sharesOf(work)
  const attempts = run.attempts.filter(({ sessionId }) => undo.sessionIds.includes(sessionId))
  const positions = positionsOf(attempts)
  const counting = currentAttempts(asIfWritten(run, undo))
  return orRefuse('undo-failed', async () => {
    const [previews, unseen] = await Promise.all([previewsOf(services, shares), unseenIn(services, run, pairs)])
    const files = shares
      .flatMap(({ shown }, at) => previews[at]!.files.map(file => ({ ...file, path: shown(file.path) })))
      .filter(({ action }) => action === 'restore' || !undo.bringsBack)
      .filter(({ path }) => only?.includes(path) ?? true)
      .sort((a, b) => (a.path < b.path ? -1 : 1))
    const pathsOf = (list: 'vanished' | 'byOthers'): string[] =>
      only ? [] : shares.flatMap(({ shown }, at) => previews[at]![list].map(shown))
    return {
      directory: baseOf(run),
      positions,
      stayWaiting: undo.reinstates ? positions.filter(position => !counting[position]) : [],
      files,
      submodules: only ? [] : unseen.submodules,
      repositories: only ? undefined : repositoriesIn(shares, previews),
      ...unlessEmpty({
        vanished: pathsOf('vanished'),
        byOthers: pathsOf('byOthers'),
        doubts: files.some(({ conflict }) => conflict === 'unsure') ? doubtsIn(pairs) : [],
      }),
      ...(!undo.reinstates && !undo.bringsBack && unlessEmpty(await stayingInGit(services, work, shares, files))),
      gap: work.gap ?? unseen.gap,
      interrupted: pairs.some(({ interrupted }) => interrupted),
      obstacle: obstacleIn(services.runs, run) ?? (await obstacleOfBranches(services, work, shares)),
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
  refuseIf(await obstacleOfBranches(services, work, shares))
  const kept = await orRefuse('undo-failed', () => keepBothSides(services, work, shares, consent))
  // Reading the files takes long enough for an executor to have begun.
  refuseIf(obstacleIn(services.runs, work.run))
  return { ...work.undo, ...kept, at: Date.now() }
}
