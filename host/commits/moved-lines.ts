/** Finds where the work has moved somebody else's uncommitted lines to another file, in which they look like its own. */
import { linesIn, tellingAmong } from '../checkpoints/moved-text.ts'
import type { RawPath } from '../checkpoints/paths.ts'
import type { Version } from '../checkpoints/trees.ts'
import { type Entries, idIn } from './entries.ts'
import type { UsersGit } from './git.ts'
import { byPath, type Step } from './steps.ts'
import type { Work } from './work.ts'

interface Needs extends Pick<Work, 'contents'> {
  git: UsersGit
  head: Entries
}

async function linesOf({ contents }: Needs, version: Version | undefined): Promise<string[]> {
  if (version) for await (const content of contents([version.blob])) return linesIn(content, version)
  return []
}

async function committedLines({ git, head }: Needs, path: RawPath): Promise<string[]> {
  const blob = head.has(path) ? idIn(head.get(path)!) : undefined
  return blob ? linesIn(await git.run(['cat-file', 'blob', blob]), { blob }) : []
}

/** Returns the lines that others had written in this file, and that its steps have taken out of it. */
async function takenFrom(needs: Needs, path: RawPath, steps: Step[]): Promise<string[]> {
  const others: string[][] = []
  for (const [at, { before, was }] of steps.entries()) {
    const last = steps[at - 1]
    if (!before || was === (last ? last.is : needs.head.get(path))) continue
    const known = new Set(await (last ? linesOf(needs, last.after) : committedLines(needs, path)))
    others.push((await linesOf(needs, before)).filter(line => !known.has(line)))
  }
  if (others.length === 0) return []
  const { after } = steps.at(-1)!
  const left = new Set(await linesOf(needs, after))
  const taken = others.flat().filter(line => !left.has(line))
  return tellingAmong(taken, !after && !needs.head.has(path))
}

/** Returns both ends of each such move. A rename is none, since its lines are merged like any file's. */
export async function endsOfMoves(needs: Needs, steps: Step[]): Promise<RawPath[]> {
  const sources = new Map<string, RawPath>()
  for (const [path, own] of byPath(steps)) {
    for (const line of await takenFrom(needs, path, own)) sources.set(line, path)
  }
  if (sources.size === 0) return []

  const ends = new Set<RawPath>()
  const writing = steps.filter(({ after }) => after)
  const queue = writing.toReversed()
  for await (const content of needs.contents(writing.map(({ after }) => after!.blob))) {
    const { path, before, after, origin } = queue.pop()!
    const found = linesIn(content, after!).filter(line => (sources.get(line) ?? path) !== path)
    const had = new Set(found.length > 0 ? await linesOf(needs, origin ? origin.before : before) : [])
    for (const line of found.filter(one => !had.has(one))) ends.add(path).add(sources.get(line)!)
  }
  return [...ends]
}
