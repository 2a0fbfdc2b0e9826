/**
 * An undo takes a repository's `.git` folder as one file, so that it goes and comes back whole. That file's content is
 * a line of JSON that lists the entries, and then the content of each. The same folder always gives the same bytes.
 */
import { constants, lstatSync, readdirSync } from 'node:fs'
import { chmod, mkdir, readFile, readlink, symlink, utimes, writeFile } from 'node:fs/promises'
import { onDisk, type RawPath } from './paths.ts'

/** The mode of such a file. */
export const ARCHIVE = constants.S_IFDIR

/** The folder itself has the path `''`, and every other path begins with `/`. `written` is in ms. */
type Entry = { path: RawPath; mode: number } & (
  | { kind: 'folder' }
  | { kind: 'link'; target: RawPath }
  | { kind: 'file'; size: number; written: number }
)

const within = (folder: string | Buffer, path: RawPath): string | Buffer =>
  onDisk(Buffer.from(folder).toString('latin1'), `.${path}`)

/** Leaves out sockets and pipes, which hold nothing. */
async function entriesIn(folder: string | Buffer, path: RawPath, into: Entry[]): Promise<Entry[]> {
  const file = within(folder, path)
  const stats = lstatSync(file)
  const { mode, size, mtimeMs } = stats
  if (stats.isFile()) into.push({ kind: 'file', path, mode, size, written: Math.round(mtimeMs) })
  if (stats.isSymbolicLink()) into.push({ kind: 'link', path, mode: 0, target: await readlink(file, 'latin1') })
  if (!stats.isDirectory()) return into
  into.push({ kind: 'folder', path, mode })
  for (const name of readdirSync(file, 'latin1').sort()) await entriesIn(folder, `${path}/${name}`, into)
  return into
}

export async function bytesToArchive(folder: string | Buffer): Promise<number> {
  return (await entriesIn(folder, '', [])).reduce((sum, entry) => sum + (entry.kind === 'file' ? entry.size : 0), 0)
}

export async function archiveOf(folder: string | Buffer): Promise<Buffer> {
  const entries = await entriesIn(folder, '', [])
  const contents: Buffer[] = []
  for (const entry of entries) {
    if (entry.kind !== 'file') continue
    const content = await readFile(within(folder, entry.path))
    entry.size = content.length
    contents.push(content)
  }
  return Buffer.concat([Buffer.from(`${JSON.stringify(entries)}\n`), ...contents])
}

/** Makes `folder`, which must not exist. */
export async function unpack(archive: Buffer, folder: string | Buffer): Promise<void> {
  let at = archive.indexOf('\n') + 1
  const entries = JSON.parse(archive.toString('utf8', 0, at)) as Entry[]
  await mkdir(folder, 0o700)
  for (const entry of entries.slice(1)) {
    const file = within(folder, entry.path)
    if (entry.kind === 'folder') await mkdir(file)
    if (entry.kind === 'link') await symlink(Buffer.from(entry.target, 'latin1'), file)
    if (entry.kind !== 'file') continue
    await writeFile(file, archive.subarray(at, (at += entry.size)), { flag: 'wx' })
    await utimes(file, entry.written / 1000, entry.written / 1000)
  }
  // The innermost come first, since a folder's mode may bar the way into it.
  for (const { kind, path, mode } of entries.toReversed()) {
    if (kind !== 'link') await chmod(within(folder, path), mode & 0o7777)
  }
}
