/** A run's checkpoints may be of several checkouts, such as worktrees. Each checkout has a store of its own. */
import { isAbsolute, relative, resolve, sep } from 'node:path'
import type { Setup } from '../../storage/setup.ts'
import type { Run } from './run.ts'

export function isWithin(outer: string, inner: string): boolean {
  const path = relative(outer, inner)
  return path.split(sep)[0] !== '..' && !isAbsolute(path)
}

/** Checkpoints keep the project's files, or those of the session's directory if that lies outside the project. */
export const keptDirectory = ({ project, directory }: Setup['location']): string =>
  isWithin(project, directory) ? project : directory

export interface Placed {
  directory?: string
}

export const checkoutOf = ({ setup }: Run, { directory }: Placed): string => directory ?? keptDirectory(setup.location)

/** Lists every span of the run, open or closed. */
const allSpansOf = ({ attempts }: Run): Placed[] =>
  attempts.flatMap(({ checkpoints }) => [checkpoints?.spans ?? [], checkpoints?.open ?? []].flat())

/** Returns the checkouts that the run has checkpoints of, in the order in which it came to them. */
export const checkoutsOf = (run: Run): string[] => [...new Set(allSpansOf(run).map(one => checkoutOf(run, one)))]

/**
 * A run's base is the checkout in which it began. The paths of all its files start there, even those in other
 * checkouts.
 */
export const baseOf = (run: Run): string => checkoutsOf(run)[0] ?? keptDirectory(run.setup.location)

/** Tells whether either run has worked in a directory that holds one of the other's. */
export function shareFiles(one: Run, other: Run): boolean {
  const directoriesOf = (run: Run): string[] => [keptDirectory(run.setup.location), ...checkoutsOf(run)]
  return directoriesOf(one).some(a => directoriesOf(other).some(b => isWithin(a, b) || isWithin(b, a)))
}

export const byCheckout = <T extends Placed>(run: Run, all: T[]): [directory: string, own: T[]][] => [
  ...Map.groupBy(all, one => checkoutOf(run, one)),
]

/** Returns a path in `directory`, as seen from `base`. A folder keeps its final `/`. */
export function seenFrom(base: string, directory: string, path: string): string {
  if (base === directory) return path
  return relative(base, resolve(directory, path)).replaceAll(sep, '/') + (path.endsWith('/') ? '/' : '')
}
