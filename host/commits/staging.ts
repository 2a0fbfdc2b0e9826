/** Works out what the index holds after the commits. What somebody has staged stays its difference from HEAD. */
import { createHash } from 'node:crypto'
import type { RawPath } from '../checkpoints/paths.ts'
import type { Version } from '../checkpoints/trees.ts'
import { isSameToGit } from './disk.ts'
import { type Entries, type Entry, idIn } from './entries.ts'
import type { Merge } from './merge.ts'
import { countHeld, replay, type Replayed } from './replay.ts'
import { byPath, type Step } from './steps.ts'

export interface Stager {
  merge: Merge
  head: Entries
  index: Entries
  disk: Map<RawPath, Version | undefined>
  /** What is staged at these paths was written while the work was under way. */
  drafts: Set<RawPath>
}

/** This is what `git add --intent-to-add` stages. */
const EMPTY_BLOBS = ['sha1', 'sha256'].map(hash => createHash(hash).update('blob 0\0').digest('hex'))

/** Tells whether only the work has written this file, and what is staged of it is an earlier state of that work. */
function isOwnDraft({ head, disk, drafts }: Stager, path: RawPath, own: Step[], entry: Entry): boolean {
  const isOwnFile = !head.has(path) && !own[0]!.origin && own.every(({ was }, at) => was === own[at - 1]?.is)
  const isOwnState = drafts.has(path) || own.some(({ is }) => is === entry) || EMPTY_BLOBS.includes(idIn(entry))
  return isOwnFile && isOwnState && isSameToGit(own.at(-1)!.after, disk.get(path))
}

/** A step that applies cleanly may still write over what is staged, since the file on disk had those lines too. */
async function keepsStaged(merge: Merge, step: Step, commits: Replayed, index: Replayed): Promise<boolean> {
  const [committed, staged] = [commits.changes.get(step)!, index.changes.get(step)!]
  if (!staged.from || staged.from === committed.from || staged.from === staged.to) return true
  // A removal loses nothing if a rename has taken the entry along.
  if (!staged.to) return [...index.changes].some(([{ origin }, { from }]) => origin === step && from === staged.from)
  return !!committed.from && (await merge(committed.to!, committed.from, staged.from)) === staged.to
}

/** Replays the steps on the index, which holds some of them already if an executor has staged its work. */
export async function staged(stager: Stager, steps: Step[], commits: Replayed): Promise<Replayed> {
  const { merge, head, index } = stager
  const start = new Map(index)
  const skipped = new Set<Step>()
  for (const [path, own] of byPath(steps)) {
    const entry = index.get(path)
    if (entry === head.get(path)) continue
    if (entry && isOwnDraft(stager, path, own, entry)) {
      start.delete(path)
      continue
    }
    const held = entry === commits.entries.get(path) ? own.length : await countHeld(merge, own, entry)
    for (const step of own.slice(0, held)) skipped.add(step)
  }
  const unstaged = steps.filter(step => !skipped.has(step))
  const replayed = await replay(merge, unstaged, start)
  const troubled = [...replayed.troubles.keys()]
  for (const step of replayed.changes.keys()) {
    if (!(await keepsStaged(merge, step, commits, replayed))) troubled.push(step.path)
  }
  return { ...replayed, troubles: new Map(troubled.map(path => [path, 'staged'])) }
}
