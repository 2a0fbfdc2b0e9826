/**
 * Tells that git would list the same paths again. Its answer depends only on the entries of the folders that it enters,
 * on their `.gitignore` files, and on which folders are repositories. So the stamps of those stand for it.
 */
import { lstatSync, readdirSync, statfsSync, type Stats, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { foldersOf, onDisk, type RawPath, toRaw, toText } from './paths.ts'
import { repositoryAt } from './repository.ts'
import { isUnchanged, SLICE, type Stamp, stampOf } from './stamps.ts'

/** The numbers that statfs(2) has for ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. */
const LINUX_TYPES = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630]

/** On FAT and on many mounts, a folder's times stay as they are when its entries change. */
function keepsFolderTimes(folder: string): boolean {
  if (process.platform === 'linux') return LINUX_TYPES.includes(statfsSync(folder).type)
  return statSync(folder).dev === statSync(homedir()).dev
}

/** What git said of a directory. All paths start at `top`, and a folder ends in `/`. */
export interface Walk {
  top: string
  within: RawPath
  ignored: RawPath[]
  nested: RawPath[]
  startedAt: number
}

interface Folder {
  stamp: Stamp
  subfolders: RawPath[]
  ignoreFiles: RawPath[]
  isEmpty: boolean
}

export interface Layout {
  /** A stamp is absent where nothing was there. */
  stamps: [string | Buffer, Stamp | undefined][]
  folders: Map<RawPath, Folder>
}

/** No stamp stands for what git found here. */
class Unstampable extends Error {}

/** The system's errors mean that a folder is closed to us, or is changing right now. */
const isInconclusive = (error: unknown): boolean =>
  error instanceof Unstampable || (error as NodeJS.ErrnoException).syscall !== undefined

const statsAt = (file: string | Buffer): Stats | undefined => lstatSync(file, { throwIfNoEntry: false })

/** What git looks at to tell that this folder is a repository. */
function signsOfRepository(top: string): string[] {
  const repository = repositoryAt(top)
  if (!repository) throw new Unstampable()
  const { gitDirectory, commonDirectory } = repository
  return [join(top, '.git'), gitDirectory, join(gitDirectory, 'HEAD'), commonDirectory]
}

function readFolder(root: RawPath, folder: RawPath, stamp: Stamp): Folder {
  const entries = readdirSync(onDisk(root, folder), { withFileTypes: true, encoding: 'latin1' })
  const read: Folder = { stamp, subfolders: [], ignoreFiles: [], isEmpty: entries.length === 0 }
  for (const entry of entries) {
    const name = entry.name.toLowerCase()
    // Below the top, this may be a repository that `git init` has half made.
    if (name === '.git' && folder !== '') throw new Unstampable()
    if (name === '.gitignore') read.ignoreFiles.push(folder + entry.name)
    if (entry.isDirectory() && entry.name !== '.git') read.subfolders.push(`${folder}${entry.name}/`)
  }
  return read
}

async function stampAll({ top, within, ignored, nested, startedAt }: Walk, earlier?: Layout): Promise<Layout> {
  const root = toRaw(top)
  const { dev } = statSync(top)
  const layout: Layout = { stamps: [], folders: new Map() }
  function watch(file: string | Buffer): Stamp | undefined {
    const stats = statsAt(file)
    if (stats && (stats.isSymbolicLink() || (stats.isDirectory() && stats.dev !== dev))) throw new Unstampable()
    // Whatever has changed since git began is too fresh.
    const stamp = stats && stampOf(stats, startedAt)
    layout.stamps.push([file, stamp])
    return stamp
  }

  for (const above of within === '' ? [] : ['', ...foldersOf(within)]) {
    if (above !== '' && statsAt(onDisk(root, `${above}/.git`))) throw new Unstampable()
    watch(onDisk(root, above))
    watch(onDisk(root, `${above}/.gitignore`))
  }
  for (const folder of nested) for (const sign of signsOfRepository(join(top, toText(folder)))) watch(sign)

  const closed = new Set([...ignored, ...nested])
  const queue = ignored.some(path => path.endsWith('/') && within.startsWith(path)) ? [] : [within]
  for (const [count, folder] of queue.entries()) {
    if (count % SLICE === SLICE - 1) await setImmediate()
    const stamp = watch(onDisk(root, folder))
    if (!stamp) throw new Unstampable()
    const known = earlier?.folders.get(folder)
    const read = known && isUnchanged(known.stamp, stamp) ? known : readFolder(root, folder, stamp)
    layout.folders.set(folder, read)
    for (const file of read.ignoreFiles) if (!watch(onDisk(root, file))) throw new Unstampable()
    for (const subfolder of read.subfolders) if (!closed.has(subfolder)) queue.push(subfolder)
  }
  return layout
}

/** Undefined if git has to be asked each time. Only the folders that have changed since `earlier` are read. */
export async function layoutAfter(walk: Walk, earlier?: Layout): Promise<Layout | undefined> {
  try {
    return keepsFolderTimes(walk.top) ? await stampAll(walk, earlier) : undefined
  } catch (error) {
    if (isInconclusive(error)) return undefined
    throw error
  }
}

/** Git lists no empty folder. Without a layout, each folder is read for them. */
export async function emptyFoldersIn({ top, within, ignored, nested }: Walk, layout?: Layout): Promise<RawPath[]> {
  if (layout) return [...layout.folders].flatMap(([folder, { isEmpty }]) => (isEmpty ? folder : []))
  const closed = new Set([...ignored, ...nested])
  const [queue, empty]: [RawPath[], RawPath[]] = [[within], []]
  for (const folder of queue) {
    const entries = await readdir(onDisk(toRaw(top), folder), { withFileTypes: true, encoding: 'latin1' }).catch(
      (error: unknown) => (isInconclusive(error) ? undefined : Promise.reject(error)),
    )
    if (entries?.length === 0) empty.push(folder)
    const subfolders = entries?.filter(entry => entry.isDirectory() && entry.name !== '.git') ?? []
    for (const { name } of subfolders) if (!closed.has(`${folder}${name}/`)) queue.push(`${folder}${name}/`)
  }
  return empty
}

export async function stillHolds({ stamps }: Layout): Promise<boolean> {
  try {
    for (const [count, [file, known]] of stamps.entries()) {
      if (count % SLICE === SLICE - 1) await setImmediate()
      const stats = statsAt(file)
      if (known && stats ? !isUnchanged(known, stats) : known !== stats) return false
    }
    return true
  } catch (error) {
    if (isInconclusive(error)) return false
    throw error
  }
}
