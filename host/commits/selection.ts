/**
 * Decides what goes into the commits. Each step is merged onto HEAD's version of its file, so that nobody else's lines
 * go with it, and onto the staged version, so that what was staged stays the difference between the index and HEAD. A
 * file for which either fails is left out altogether.
 */
import { realpathSync } from 'node:fs'
import type { RawPath } from '../checkpoints/paths.ts'
import { UNKEEPABLE } from '../checkpoints/present.ts'
import { prefixIn } from '../checkpoints/repository.ts'
import type { Omission } from '../contract.ts'
import { clean } from './clean.ts'
import { noteHeads, uncommitted } from './committed.ts'
import { isSameToGit, versionNow } from './disk.ts'
import { bearingOn, difference, type Entries, entriesOfCommit, entriesOfIndex, type Updates } from './entries.ts'
import { ignoredAmong, isInInnerRepository } from './exclusions.ts'
import type { UsersGit } from './git.ts'
import { writtenDuring } from './index-file.ts'
import { mergerFor } from './merge.ts'
import { endsOfMoves } from './moved-lines.ts'
import { replay } from './replay.ts'
import type { Settings } from './settings.ts'
import { staged, type Stager } from './staging.ts'
import { byPath, type Step, stepsOf } from './steps.ts'
import { restoresOthers, withoutDiscarded, withoutUndone } from './undone.ts'
import type { Work } from './work.ts'

/** Its paths start at the repository's top, and its entries are only those that bear on the work. */
export interface Selection {
  /** Leads from there to the work's directory. */
  prefix: RawPath
  head: Entries
  /** By part, the entries once that part is committed. */
  parts: Map<number, Entries>
  /** The entries once all are. */
  tip: Entries
  /** What brings the index up to date with the commits. */
  staging: Updates
  omitted: Map<RawPath, Omission>
  /** These files on disk hold more than what is committed. */
  shared: Set<RawPath>
}

interface Selector extends Stager {
  omitted: Map<RawPath, Omission>
}

async function pendingOf({ merge, head, disk, omitted }: Selector, steps: Step[]): Promise<Step[]> {
  const pending: Step[] = []
  for (const [path, own] of byPath(steps)) {
    const open = withoutUndone(await uncommitted(merge, own, head.get(path)))
    const kept = withoutDiscarded(open, disk.get(path))
    if (kept.length < open.length) omitted.set(path, 'taken-back')
    if (kept.some(step => restoresOthers(step, own))) omitted.set(path, 'untracked')
    else pending.push(...kept)
  }
  const order = [...new Set(steps.map(({ stretch }) => stretch))]
  return pending.sort((a, b) => order.indexOf(a.stretch) - order.indexOf(b.stretch))
}

/** Half a rename would lose the file or double it, so both of its paths go. */
function without({ omitted }: Selector, steps: Step[], troubles: Map<RawPath, Omission>): Step[] {
  const renames = steps.flatMap(({ path, origin }) => (origin ? [[path, origin.path]] : []))
  // A map's loop also visits what is added meanwhile.
  for (const [path, reason] of troubles) {
    omitted.set(path, reason)
    for (const other of renames.filter(paths => paths.includes(path)).flat()) {
      if (!troubles.has(other)) troubles.set(other, reason)
    }
  }
  return steps.filter(({ path }) => !troubles.has(path))
}

async function settled(selector: Selector, steps: Step[]): Promise<Pick<Selection, 'parts' | 'tip' | 'staging'>> {
  const commits = await replay(selector.merge, steps, selector.head)
  if (commits.troubles.size > 0) return settled(selector, without(selector, steps, commits.troubles))
  const index = await staged(selector, steps, commits)
  if (index.troubles.size > 0) return settled(selector, without(selector, steps, index.troubles))
  return { parts: commits.parts, tip: commits.entries, staging: difference(selector.index, index.entries) }
}

/** `index` is the path of a copy of the user's. */
export async function select(
  git: UsersGit,
  settings: Settings,
  work: Work,
  commit: string | null,
  index: string,
): Promise<Selection> {
  const prefix = prefixIn(git.repository, realpathSync.native(work.directory))
  const all = stepsOf(work.stretches, prefix)
  const paths = new Set(all.map(({ path }) => path))
  const bears = bearingOn(paths)
  const [head, wholeIndex] = await Promise.all([entriesOfCommit(git, commit, bears), entriesOfIndex(git, { index })])
  const isAnyAdded = [...paths].some(path => wholeIndex.has(path) && !head.has(path))
  const selector: Selector = {
    merge: mergerFor(git),
    head,
    index: new Map([...wholeIndex].filter(([path]) => bears(path))),
    disk: new Map(),
    drafts: new Set(isAnyAdded ? await writtenDuring(git, index, work.periods) : []),
    omitted: new Map(),
  }
  const { disk, omitted } = selector
  for (const path of paths) disk.set(path, await versionNow(git.repository.top, path))

  for (const path of paths)
    if (isInInnerRepository(git, path, [head, wholeIndex])) omitted.set(path, 'inner-repository')
  for (const { path, after } of all) if (after === UNKEEPABLE) omitted.set(path, 'too-large')
  const untracked = [...paths].filter(path => !omitted.has(path) && !head.has(path) && !wholeIndex.has(path))
  for (const path of await ignoredAmong(git, untracked)) omitted.set(path, 'ignored')
  const steps = without(selector, all, new Map(omitted))

  await clean({ git, settings, contents: work.contents, entries: head }, steps)
  await noteHeads(git, steps, commit, head)
  const misnamed = steps.filter(({ after, is }) => after && !is).map(({ path }) => [path, 'name'] as const)
  const pending = await pendingOf(selector, without(selector, steps, new Map(misnamed)))
  const moved = (await endsOfMoves({ git, head, contents: work.contents }, pending)).map(
    path => [path, 'moved'] as const,
  )
  const outcome = await settled(selector, without(selector, pending, new Map(moved)))
  const lasts = [...byPath(pending).values()].map(own => own.at(-1)!)
  const shared = lasts.filter(
    ({ path, after, is }) => outcome.tip.get(path) !== is || !isSameToGit(after, disk.get(path)),
  )
  return { ...outcome, prefix, head, omitted, shared: new Set(shared.map(({ path }) => path)) }
}
