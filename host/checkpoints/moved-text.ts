/**
 * Finds the files into which text was moved from a file that an undo leaves alone. Taking back only that half of the
 * move would leave the text nowhere, and it may be the user's.
 */
import type { Edits } from './compare.ts'
import type { RawPath } from './paths.ts'
import { UNKEEPABLE } from './present.ts'
import type { Reversal } from './reversal.ts'
import { blobsIn, isSameVersion, type Version } from './trees.ts'

/** A shorter line, such as a closing brace, turns up in files that have nothing to do with each other. */
const TELLING_LENGTH = 16
/** A larger file is recognized only as a whole. */
const MOST_BYTES_BY_LINE = 1_000_000

export function linesIn(content: Buffer, { blob }: Pick<Version, 'blob'>): string[] {
  if (content.length > MOST_BYTES_BY_LINE) return [blob]
  const lines = content.toString('latin1').split('\n')
  return lines.map(line => line.trim()).filter(Boolean)
}

/** A deleted file that had only short lines is recognized by the longest of them. */
export function tellingAmong(lines: string[], isDeleted: boolean): string[] {
  const telling = lines.filter(line => line.length >= TELLING_LENGTH)
  return telling.length > 0 || !isDeleted ? telling : lines.toSorted((a, b) => b.length - a.length).slice(0, 1)
}

/** Yields each change with the lines that its first side has and its second lacks. */
async function* linesOnlyInFirst<T extends { first?: Version; second?: Version }>(
  store: string,
  changes: T[],
): AsyncGenerator<[T, string[]]> {
  const isHeld = (version?: Version): version is Version => version !== undefined && version !== UNKEEPABLE
  const wanted = changes.flatMap(({ first, second }) => [first, second].filter(isHeld).map(({ blob }) => blob))
  if (wanted.length === 0) return
  const contents = blobsIn(store, wanted)
  const linesOf = async (version?: Version): Promise<string[]> =>
    isHeld(version) ? linesIn((await contents.next()).value as Buffer, version) : []
  try {
    for (const change of changes) {
      const [first, second] = [await linesOf(change.first), new Set(await linesOf(change.second))]
      yield [change, first.filter(line => !second.has(line))]
    }
  } finally {
    await contents.return(undefined)
  }
}

/** Lists the files that something else changed between two of these steps. */
function interleavedIn(steps: Edits[]): RawPath[] {
  const last = new Map<RawPath, Version | undefined>()
  const paths: RawPath[] = []
  for (const [path, { before, after }] of steps.flatMap(edits => [...edits])) {
    if (last.has(path) && !isSameVersion(last.get(path), before)) paths.push(path)
    last.set(path, after)
  }
  return paths
}

/** `steps` are the work to undo, oldest first, and `byOthers` the files that others changed meanwhile. */
export async function holdersOfMovedText(
  store: string,
  steps: Edits[],
  byOthers: ReadonlySet<RawPath>,
  reversals: Reversal[],
): Promise<Reversal[]> {
  const free = reversals.filter(({ now, conflict }) => now && !conflict)
  if (free.length === 0) return []
  const touchedSince = reversals.filter(({ conflict }) => conflict && conflict !== 'unsure').map(({ path }) => path)
  // A file that the work both made and removed has no reversal, though the user may have written in it.
  const staying = new Set([...touchedSince, ...byOthers, ...interleavedIn(steps)])
  const edits = steps.flatMap(step => [...step].filter(([path, { before }]) => before && staying.has(path)))

  const taken = new Set<string>()
  const removals = edits.map(([, { before, after }]) => ({ first: before, second: after }))
  for await (const [{ second }, lines] of linesOnlyInFirst(store, removals))
    for (const line of tellingAmong(lines, !second)) taken.add(line)
  if (taken.size === 0) return []

  const holders: Reversal[] = []
  const losses = free.map(reversal => ({ reversal, first: reversal.now, second: reversal.wanted }))
  for await (const [{ reversal }, lines] of linesOnlyInFirst(store, losses))
    if (lines.some(line => taken.has(line))) holders.push(reversal)
  return holders
}
