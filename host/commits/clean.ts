/**
 * Turns files as they were on disk into what `git add` would have made of them. Only an index and a work tree give
 * exactly that, so each stretch's files are written into a scratch tree, beside the attributes of their time.
 */
import { foldersOf, type RawPath, toText } from '../checkpoints/paths.ts'
import { blobOf, type Version } from '../checkpoints/trees.ts'
import { contentNow, isSameToGit, writeInto } from './disk.ts'
import { above, applyUpdates, type Entries, entriesOfIndex, listOf, updateIndex } from './entries.ts'
import { type Call, PLAIN_INDEX, type UsersGit } from './git.ts'
import type { Settings } from './settings.ts'
import type { Step } from './steps.ts'
import type { Work } from './work.ts'

const ATTRIBUTES = '.gitattributes'

interface Cleaner {
  git: UsersGit
  settings: Settings
  contents: Work['contents']
  /** What the index would hold by now. A file's last entry decides its mode on some disks, and its line ends. */
  entries: Entries
  /** The attribute files that the work changes, as they were by now. The others are read from the work tree. */
  attributes: Map<RawPath, Version | undefined>
}

const isAttributes = (path: RawPath): boolean => `/${path}`.endsWith(`/${ATTRIBUTES}`)

async function scratchTree({ git, contents, attributes }: Cleaner, files: Map<RawPath, Version>): Promise<string> {
  const tree = git.newFolder()
  const versions = new Map(files)
  for (const path of new Set([...files.keys()].flatMap(file => above(file, ATTRIBUTES)))) {
    const version = attributes.get(path)
    const content = attributes.has(path) ? undefined : await contentNow(git.repository.top, path)
    if (version && !files.has(path)) versions.set(path, version)
    if (content) await writeInto(tree, path, content)
  }
  const queue = [...versions].reverse()
  for await (const content of contents([...versions.values()].map(({ blob }) => blob))) {
    const [path, { blob, mode }] = queue.pop()!
    if (blobOf(content) !== blob) throw new Error(`The checkpoint of ${toText(path)} is damaged.`)
    await writeInto(tree, path, content, mode)
  }
  return tree
}

/**
 * A filter that fails must not let a file through as it is, since it may be there to keep something out. Git runs a
 * filter in the scratch tree, so one that names a script of the project's gets a second try from the project's top.
 */
async function addFiles({ git, settings }: Cleaner, paths: RawPath[], call: Call): Promise<void> {
  const filters = Object.entries(settings.filters)
  const required = filters.map(([key]) => [key.replace(/\w+$/, 'required'), 'true'])
  const fromTop = filters
    .filter(([key]) => !key.startsWith('filter.lfs.'))
    .map(([key, command]) => [key, `cd "$GREAT_PLAN_TOP" || exit; ${command}`])
  const add = (overrides: string[][]): Promise<Buffer> =>
    git.run(['update-index', '--add', '--replace', '-z', '--stdin'], {
      ...call,
      config: { ...call.config, ...Object.fromEntries(overrides) },
      input: listOf(paths),
    })
  await (fromTop.length > 0 ? add(required).catch(() => add([...required, ...fromTop])) : add(required))
}

/** A file whose name git does not take has no entry in the result. */
async function cleaned(cleaner: Cleaner, files: Map<RawPath, Version>, config?: Call['config']): Promise<Entries> {
  if (files.size === 0) return new Map()
  const { git, entries } = cleaner
  const call = { tree: await scratchTree(cleaner, files), index: git.newIndex(), config: { ...PLAIN_INDEX, ...config } }
  const known = [...entries].filter(([path]) => files.has(path) || isAttributes(path))
  await updateIndex(git, new Map(known), call)
  await addFiles(cleaner, [...files.keys()], call)
  return entriesOfIndex(git, call)
}

function versionsOf(steps: Step[], side: 'before' | 'after'): Map<RawPath, Version> {
  return new Map(steps.flatMap(step => (step[side] ? [[step.path, step[side]] as const] : [])))
}

/** What was there before goes into no commit, so git need not fear for its line ends. */
async function cleanBefore(cleaner: Cleaner, steps: Step[]): Promise<void> {
  const paths = new Set(steps.flatMap(({ path, before }) => (before ? path : [])))
  // At different times, a file and a folder may have had the same name.
  const byDepth = Map.groupBy(steps, ({ path }) => foldersOf(path).filter(folder => paths.has(folder)).length)
  for (const some of byDepth.values()) {
    const entries = await cleaned(cleaner, versionsOf(some, 'before'), { 'core.safecrlf': 'false' })
    for (const step of some) step.was = step.before && entries.get(step.path)
  }
}

/** Fills in each step's `was` and `is`. */
export async function clean(needs: Omit<Cleaner, 'attributes'>, steps: Step[]): Promise<void> {
  const firsts = [...new Map(steps.toReversed().map(step => [step.path, step])).values()]
  const attributes = new Map(firsts.filter(({ path }) => isAttributes(path)).map(({ path, before }) => [path, before]))
  const cleaner = { ...needs, entries: new Map(needs.entries), attributes }
  // HEAD's files came in under the attributes from before the work, so those are what they compare under.
  await cleanBefore(cleaner, firsts)

  const latest = new Map<RawPath, Step>()
  for (const together of Map.groupBy(steps, ({ stretch }) => stretch).values()) {
    const changedBetween: Step[] = []
    for (const step of together) {
      const last = latest.get(step.path)
      if (last && isSameToGit(last.after, step.before)) step.was = last.is
      else if (last) changedBetween.push(step)
      latest.set(step.path, step)
    }
    await cleanBefore(cleaner, changedBetween)
    for (const { path, after } of together) if (isAttributes(path)) attributes.set(path, after)
    const entries = await cleaned(cleaner, versionsOf(together, 'after'))
    for (const step of together) step.is = step.after && entries.get(step.path)
    applyUpdates(cleaner.entries, new Map(together.map(({ path, is }) => [path, is])))
  }
}
