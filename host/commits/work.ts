/** What is to be committed: changes to files, byte for byte as they were on disk. */
import type { Pair } from '../checkpoints/compare.ts'
import { type RawPath, toText } from '../checkpoints/paths.ts'
import type { Reader } from '../checkpoints/reader.ts'
import type { Version } from '../checkpoints/trees.ts'

/** A side is absent where there was no file. Paths start at the work's directory. */
interface Edit {
  path: RawPath
  /** Where a renamed file was. */
  oldPath?: RawPath
  before?: Version
  after?: Version
}

/** In a stretch of work, nobody else changed a file. */
export interface Stretch {
  /** The stretches of one part, such as a phase, go into one commit. */
  part: number
  edits: Edit[]
  /** The stretch is an undo: it takes back earlier stretches, or an earlier undo. */
  isUndo?: boolean
  /** A commit was made of this stretch's session, so the stretch may have been through one. */
  hasCommit?: boolean
  /** HEAD's commit when the stretch began and when it ended: null on a branch without one, and absent if unknown. */
  since?: string | null
  until?: string | null
}

/** Times are in ms. */
export interface Period {
  from: number
  to: number
}

export interface Work {
  directory: string
  /** Oldest first. Those of one part follow each other. */
  stretches: Stretch[]
  /** Whatever was written at these times is the work's, even if no checkpoint has seen it. */
  periods: Period[]
  /** Yields the content of each of these `Version.blob`s, in order. */
  contents(blobs: string[]): AsyncIterable<Buffer>
}

/** Joins the two halves of each rename. A comparison has its paths as text, from which not every name comes back. */
async function editsIn(reader: Reader, directory: string, pair: Pair): Promise<Edit[]> {
  const changes = await reader.compare(directory, [pair])
  const edits = new Map<RawPath, Edit>()
  for (const [path, { before, after }] of await reader.edits(directory, pair)) edits.set(path, { path, before, after })
  const byText = Map.groupBy(edits.values(), ({ path }) => toText(path))
  for (const { path, oldPath, before, after } of changes) {
    const removal = oldPath && byText.get(oldPath)?.find(edit => !edit.after && edit.before?.blob === before?.blob)
    const addition = byText.get(path)?.find(edit => !edit.before && edit.after?.blob === after?.blob)
    if (removal && addition && edits.delete(removal.path)) Object.assign(addition, { oldPath: removal.path, before })
  }
  return [...edits.values()]
}

/** Reads the work between these checkpoints of one directory. */
export async function recordedWork(
  reader: Reader,
  directory: string,
  pairs: (Pair & Omit<Stretch, 'edits'>)[],
  periods: Period[],
): Promise<Work> {
  const stretches: Stretch[] = []
  for (const { before, after, ...rest } of pairs) {
    stretches.push({ ...rest, edits: await editsIn(reader, directory, { before, after }) })
  }
  return { directory, stretches, periods, contents: blobs => reader.contents(directory, blobs) }
}
