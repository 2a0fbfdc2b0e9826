/** Which checkout a session is in, and which ones a run's checkpoints are of. Each has a store of its own. */
import { relative, resolve, sep } from 'node:path'
import { repositoryOf } from '../../checkpoints/repository.ts'
import type { Location } from '../../dsh/port.ts'
import type { Run } from '../model/run.ts'
import { isWithin, keptDirectory } from '../model/spans.ts'

interface Placed {
  directory?: string
}

/**
 * The directory to take checkpoints of. A worktree is a checkout of its own, even inside the project, and one that is
 * `known` stays so if it loses its `.git`.
 */
export function checkoutAt(location: Location, known: string[] = []): string | undefined {
  const top = repositoryOf(location.directory)?.top
  if (top === undefined) return undefined
  const orphan = known.find(other => isWithin(other, location.directory) && other !== top && isWithin(top, other))
  if (orphan) return orphan
  return top === repositoryOf(location.project)?.top ? keptDirectory(location) : top
}

export const directoryOf = ({ setup }: Run, { directory }: Placed): string => directory ?? keptDirectory(setup.location)

/** Every stretch of the run's work that has a checkpoint. */
const stretchesOf = ({ attempts }: Run): Placed[] =>
  attempts.flatMap(({ checkpoints }) => [checkpoints?.spans ?? [], checkpoints?.open ?? []].flat())

/** Those that the run has checkpoints of, in the order in which it came to them. */
export const checkoutsOf = (run: Run): string[] => [...new Set(stretchesOf(run).map(one => directoryOf(run, one)))]

/** The checkout in which the run began. The paths of its files start there, also those in other checkouts. */
export const baseOf = (run: Run): string => checkoutsOf(run)[0] ?? keptDirectory(run.setup.location)

export const byCheckout = <T extends Placed>(run: Run, all: T[]): [directory: string, own: T[]][] => [
  ...Map.groupBy(all, one => directoryOf(run, one)),
]

/** A path in `directory`, as seen from `base`. A folder keeps its final `/`. */
export function seenFrom(base: string, directory: string, path: string): string {
  if (base === directory) return path
  return relative(base, resolve(directory, path)).replaceAll(sep, '/') + (path.endsWith('/') ? '/' : '')
}

/** A span that names no checkout is of the project. In a run that began in a worktree, that is somebody else's work. */
export function isMisplaced({ setup: { location } }: Run, { directory }: Placed): boolean {
  if (directory !== undefined) return false
  const repository = repositoryOf(location.directory)
  const isWorktree = repository !== undefined && repository.gitDirectory !== repository.commonDirectory
  return isWorktree && repository.top !== repositoryOf(keptDirectory(location))?.top
}
