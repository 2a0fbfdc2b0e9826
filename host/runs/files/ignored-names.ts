/** A plan may name a file by the end of its path, and so not show that it lies in an ignored folder. */
import { stat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { namesCovering } from '../../plan/work/file-lists.ts'
import { ifPresent } from '../../revision/disk.ts'
import { walk } from '../../revision/walk.ts'

/** These folders are huge, and hold nothing that a plan means by a bare name. */
const TOOLS_OWN = /^(?:node_modules|\.?venv|target|__pycache__|\.git)$/

/**
 * Returns the names that fit a file which lies in an `unkept` folder and was written after `since`, in ms. If the
 * search stops short, every bare name counts as fitting.
 */
export async function maybeIgnored(
  directory: string,
  unkept: string[],
  named: string[],
  since: number,
): Promise<string[]> {
  // A folder is in sight even if something in it is ignored.
  const names = named.filter(name => !name.endsWith('/'))
  if (names.length === 0) return []
  const enters = (name: string): boolean => !TOOLS_OWN.test(name)
  const within = unkept.filter(path => path.endsWith('/') && enters(posix.basename(path)))
  const namesOf = namesCovering(names, directory)
  const { paths, stoppedShort } = await walk(directory, { within, enters, wants: path => namesOf(path).length > 0 })
  const found = await Promise.all(paths.map(path => ifPresent(stat(join(directory, path)))))
  const written = paths.filter((_, index) => (found[index]?.ctimeMs ?? Infinity) >= since)
  const fitting = new Set(written.flatMap(namesOf))
  const isBare = (name: string): boolean => !name.includes('/')
  return names.filter(name => fitting.has(name) || (stoppedShort && isBare(name)))
}
