/** Asks the disk which checkout a session is in. */
import { existsSync, readdirSync } from 'node:fs'
import { repositoryOf } from '../../checkpoints/repository.ts'
import type { Location } from '../../dsh/port.ts'
import { checkoutOf, isWithin, keptDirectory, type Placed } from '../model/checkouts.ts'
import type { Run } from '../model/run.ts'

/**
 * Finds the directory to take checkpoints of. A worktree is a checkout of its own, even inside the project. A `known`
 * checkout stays one if it loses its `.git`.
 */
export function checkoutAt(location: Location, known: string[] = []): string | undefined {
  const top = repositoryOf(location.directory)?.top
  if (top === undefined) return undefined
  const orphan = known.find(other => isWithin(other, location.directory) && other !== top && isWithin(top, other))
  if (orphan) return orphan
  return top === repositoryOf(location.project)?.top ? keptDirectory(location) : top
}

/** Returns the checkout that a session is in, unless that is the one of the directory `start`. */
export function checkoutMovedTo(location: Location, start: string): string | undefined {
  if (location.directory === start) return undefined
  const checkout = checkoutAt(location)
  return checkout === checkoutAt({ ...location, directory: start }) ? undefined : checkout
}

/** A span that names no checkout is of the project. In a run that began in a worktree, that is somebody else's work. */
export function isMisplaced({ setup: { location } }: Run, { directory }: Placed): boolean {
  if (directory !== undefined) return false
  const repository = repositoryOf(location.directory)
  const isWorktree = repository !== undefined && repository.gitDirectory !== repository.commonDirectory
  return isWorktree && repository.top !== repositoryOf(keptDirectory(location))?.top
}

/**
 * Whether a checkout is missing. DSH can leave an empty folder in place of a missing one, as for a new session there.
 * So after a restart an empty folder with no repository counts as missing too.
 */
export function isAway(directory: string, isAfterRestart: boolean): boolean {
  if (!existsSync(directory)) return true
  return isAfterRestart && readdirSync(directory).length === 0 && !repositoryOf(directory)
}

/** Whether a span cannot be closed until its project is back. A worktree that is gone was removed for good. */
export function awaitsFolder(run: Run, open: Placed & { interrupted?: boolean }): boolean {
  const directories = [checkoutOf(run, open), keptDirectory(run.setup.location)]
  return directories.every(directory => isAway(directory, open.interrupted === true))
}
