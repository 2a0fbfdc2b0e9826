/** Works out who made the changes of a span, from what was under way in it. */
import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative, sep } from 'node:path'
import { repositoryOf } from '../../checkpoints/repository.ts'
import type { Checkpoints } from '../../checkpoints/store.ts'
import { LIMITS } from '../../contract.ts'
import type { Action } from '../../dsh/port.ts'
import { isWithin } from '../model/checkouts.ts'
import { type Authorship, authorOf, type Span } from '../model/spans.ts'
import type { SessionAction } from './actions.ts'

type PlacedSpan = Span & { directory: string }

/** A file tool writes through links, and on some disks in another letter case. The file itself may be gone. */
function realPathOf(path: string): string {
  if (existsSync(path) || dirname(path) === path) return realpathSync.native(path)
  return join(realPathOf(dirname(path)), basename(path))
}

function pathsIn(checkout: string, actions: Action[]): string[] {
  const root = realPathOf(checkout)
  const written = actions.flatMap(({ paths = [] }) => paths.map(realPathOf))
  return written.filter(path => isWithin(root, path)).map(path => relative(root, path).replaceAll(sep, '/'))
}

/** Tells whether an action may change files in this checkout. */
export function writesIn(checkout: string, action: Action): boolean {
  if (action.paths) return pathsIn(checkout, [action]).length > 0
  const top = repositoryOf(checkout)?.top
  if (top !== undefined) return repositoryOf(action.directory)?.top === top
  const [own, other] = [realPathOf(checkout), realPathOf(action.directory)]
  return isWithin(own, other) || isWithin(other, own)
}

export const isLarge = (checkpoints: Checkpoints, directory: string): boolean =>
  (checkpoints.sizeOf(directory) ?? 0) > LIMITS.closelyWatchedFiles

/** Says whose the changes are that no file tool made. */
function authorshipOfRest(span: PlacedSpan, own: SessionAction[], others: SessionAction[]): Authorship {
  if (own.every(({ paths }) => paths)) return { by: 'others', doubt: span.doubt }
  if (others.some(action => !action.paths && writesIn(span.directory, action))) return { doubt: 'commands' }
  return { doubt: hasSwitchedFiles(span) ? 'switched' : undefined }
}

/** A new branch at the same commit has the same files. Any other brings changes that nobody made here. */
function hasSwitchedFiles({ headBefore, headAfter, commits = [] }: Span): boolean {
  if (!headBefore || !headAfter || headBefore.branch === headAfter.branch) return false
  return ![headBefore.commit, commits.at(-1)?.id].includes(headAfter.commit)
}

/**
 * Divides a span in which the session acted into spans of one author each: another session's edits, its own edits, and
 * the rest. What git did goes with the rest.
 */
export async function divideByAuthor(
  checkpoints: Checkpoints,
  span: PlacedSpan,
  sessionId: string,
  actions: SessionAction[],
): Promise<Span[]> {
  const { directory, after, headBefore } = span
  if (isLarge(checkpoints, directory)) return [{ ...span, doubt: 'large' }]
  const { own = [], others = [] } = Object.groupBy(actions, one => (one.sessionId === sessionId ? 'own' : 'others'))
  const rest = authorshipOfRest(span, own, others)
  const [ownPaths, theirPaths] = [pathsIn(directory, own), pathsIn(directory, others)]
  const named: [Authorship, string[]][] = [
    [{ doubt: 'commands' }, ownPaths.filter(path => theirPaths.includes(path))],
    [{ by: 'others' }, theirPaths],
    [{}, ownPaths],
  ]
  const spans: Span[] = []
  let { before } = span
  for (const [authorship, paths] of named) {
    if (before === after || paths.length === 0 || authorOf(authorship) === authorOf(rest)) continue
    const middle = await checkpoints.reader.between(directory, { before, after }, paths)
    const unmoved = { headAfter: headBefore, commits: undefined }
    spans.push({ ...span, ...unmoved, doubt: undefined, ...authorship, before, after: middle })
    before = middle
  }
  return [...spans, { ...span, ...rest, before }]
}
