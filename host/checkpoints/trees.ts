/** A checkpoint in the store: a git tree with the files under `files/`, and in `notes` what git does not keep. */
import { createHash } from 'node:crypto'
import { fieldsOf, git, gitStream } from './git.ts'
import { quoted, type RawPath } from './paths.ts'

/** The id of that tree. The same files give the same id. */
export type Checkpoint = string

/** A file at one moment. */
export interface Version {
  blob: string
  /** As `lstat` has it, and for a link `LINK`. */
  mode: number
}

export interface Notes {
  /** Those that are not what `gitMode` makes of them. */
  modes: [RawPath, number][]
  /** What was there and is not kept. A folder ends in `/`. */
  unseen: RawPath[]
  submodules: RawPath[]
  /** Those of `unseen` that were left out for their size. Absent if there are none. */
  tooLarge?: RawPath[]
  /** For each of those, a text that changes when it does. Older checkpoints lack it. */
  tooLargeStamps?: string[]
  /** The blob that lists what a sparse checkout keeps out of view. Absent if there is nothing. */
  sparse?: string
  /** The folder of each repository inside, with a digest of its state. Absent if there are none. */
  repositories?: [RawPath, string][]
  /** An undo leaves these in place. Each ends in `/`. Absent if none is known. */
  emptyFolders?: RawPath[]
}

export const LINK = 0o120000
export const FILES = 'files/'

/** Newer gits refuse a path that has `.git` in it, so the tree has this in its place. */
const DOT_GIT = '/.git\x01great-plan'

const inTree = (path: RawPath): RawPath => FILES + path.replace(/\/\.git$/, DOT_GIT)

export function fromTree(stored: RawPath): RawPath {
  const path = stored.slice(FILES.length)
  return path.endsWith(DOT_GIT) ? `${path.slice(0, -DOT_GIT.length)}/.git` : path
}

export function gitMode(mode: number): number {
  if (mode === LINK) return LINK
  return mode & 0o100 ? 0o100755 : 0o100644
}

/** The id that git gives this content. */
export const blobOf = (content: Buffer): string =>
  createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex')

export const isSameVersion = (a: Version | undefined, b: Version | undefined): boolean =>
  a?.blob === b?.blob && a?.mode === b?.mode

/** The commands of git-fast-import(1). */
export const removal = (path: RawPath): string => `D ${quoted(inTree(path))}\n`
export const addition = (path: RawPath, mode: number, blob: string): string =>
  `M ${gitMode(mode).toString(8)} ${blob} ${quoted(inTree(path))}\n`

/** `notes` is asked for once the `commands` are through. Without `done`, input that breaks off stores nothing. */
export async function writeTree(
  store: string,
  base: Checkpoint | undefined,
  commands: AsyncIterable<string | Buffer> | Iterable<string>,
  notes: () => Notes = () => ({ modes: [], unseen: [], submodules: [] }),
): Promise<Checkpoint> {
  async function* input(): AsyncGenerator<string | Buffer> {
    yield `commit refs/none\ncommitter <> 0 +0000\ndata 0\n${base ? `M 040000 ${base} ""\n` : ''}`
    yield* commands
    const text = JSON.stringify(notes())
    // With the branch reset, git writes no ref, and so a crash leaves no lock behind.
    yield `M 100644 inline notes\ndata ${Buffer.byteLength(text)}\n${text}\nls ""\n\nreset refs/none\n\ndone\n`
  }
  const answer = await git(store, ['fast-import', '--quiet', '--done', '--depth=0'], input())
  return /tree (\w+)/.exec(answer.toString())![1]!
}

/** A checkpoint of only these files. */
export function writeVersions(
  store: string,
  versions: [RawPath, Version | undefined][],
  emptyFolders?: RawPath[],
): Promise<Checkpoint> {
  const present = versions.flatMap(([path, version]) => (version ? [{ path, ...version }] : []))
  return writeTree(
    store,
    undefined,
    [present.map(({ path, mode, blob }) => addition(path, mode, blob)).join('')],
    () => ({
      modes: present.filter(({ mode }) => mode !== gitMode(mode)).map(({ path, mode }) => [path, mode]),
      unseen: [],
      submodules: [],
      emptyFolders,
    }),
  )
}

export async function notesOf(store: string, checkpoint: Checkpoint): Promise<Notes> {
  return JSON.parse((await git(store, ['cat-file', 'blob', `${checkpoint}:notes`])).toString()) as Notes
}

export async function versionsIn(store: string, checkpoint: Checkpoint): Promise<Map<RawPath, Version>> {
  const [listed, notes] = await Promise.all([
    git(store, ['ls-tree', '-r', '-z', checkpoint, FILES]),
    notesOf(store, checkpoint),
  ])
  const modes = new Map(notes.modes)
  return new Map(
    fieldsOf(listed).map(line => {
      const tab = line.indexOf('\t')
      const [mode, , blob] = line.slice(0, tab).split(' ')
      const path = fromTree(line.slice(tab + 1))
      return [path, { blob: blob!, mode: modes.get(path) ?? parseInt(mode!, 8) }]
    }),
  )
}

/** The content of each, in order, with one in memory at a time. */
export async function* blobsIn(store: string, blobs: string[]): AsyncGenerator<Buffer> {
  let chunks: Buffer[] = []
  let length = 0
  let needed = 0
  for await (const chunk of gitStream(store, ['cat-file', '--batch'], [blobs.map(blob => `${blob}\n`).join('')])) {
    chunks.push(chunk)
    length += chunk.length
    if (length < needed) continue
    let rest = Buffer.concat(chunks)
    // Each comes as `<id> blob <size>`, a newline, the content and another newline.
    for (needed = 0; rest.includes('\n'); needed = 0) {
      const start = rest.indexOf('\n') + 1
      const [id, kind, size] = rest.toString('latin1', 0, start - 1).split(' ')
      if (kind !== 'blob') throw new Error(`The checkpoints lack ${id}.`)
      needed = start + Number(size) + 1
      if (rest.length < needed) break
      yield rest.subarray(start, needed - 1)
      rest = rest.subarray(needed)
    }
    chunks = [rest]
    length = rest.length
  }
}
