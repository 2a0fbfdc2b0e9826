/** Makes a checkpoint of a moment that never was, to part the changes of two authors who were at work at once. */
import { editsOf, type Pair } from './compare.ts'
import type { RawPath } from './paths.ts'
import { UNKEEPABLE } from './present.ts'
import { addition, type Checkpoint, gitMode, notesOf, removal, writeTree } from './trees.ts'

/** Returns the pair's `before`, with only these paths as they are `after`. */
export async function between(store: string, pair: Pair, paths: ReadonlySet<RawPath>): Promise<Checkpoint> {
  const edits = await editsOf(store, pair)
  const own = [...edits].filter(([path]) => paths.has(path))
  if (own.length > 0 && own.length === edits.size) return pair.after
  const held = own.filter(([, { after }]) => after !== UNKEEPABLE)
  if (held.length === 0) return pair.before

  const notes = await notesOf(store, pair.before)
  const modes = new Map(notes.modes)
  const commands = held.map(([path, { after }]) => {
    if (after && after.mode !== gitMode(after.mode)) modes.set(path, after.mode)
    else modes.delete(path)
    return after ? addition(path, after.mode, after.blob) : removal(path)
  })
  return writeTree(store, pair.before, commands, () => ({ ...notes, modes: [...modes] }))
}
