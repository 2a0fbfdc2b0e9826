import type { Work } from '../../../host/weakening/work.ts'

export type Files = Record<string, string | null>

/** `changes` has the files that differ afterwards, and null deletes one. `moves` gives a new path's old one. */
export function workOf(before: Files, changes: Files, moves: Record<string, string> = {}): Work {
  const after = { ...before, ...changes }
  const edits = Object.keys(changes)
    .filter(path => !Object.values(moves).includes(path))
    .map(path => ({
      path,
      oldPath: moves[path],
      isAdded: !((moves[path] ?? path) in before),
      isDeleted: changes[path] === null,
    }))
  return { edits, before: async path => before[path] ?? undefined, after: async path => after[path] ?? undefined }
}
