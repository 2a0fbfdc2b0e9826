/**
 * Lets our git read a project's repository without its configuration, and without writing to it. Git gets a repository
 * of our making, which borrows the project's objects and has copies of what else it needs.
 */
import { cp, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { contentIfReadable } from './configuration.ts'
import { git } from './git.ts'
import { quoted, toRaw } from './paths.ts'
import { contentOf, hashOf, indexFilesOf, isReftable, type Repository } from './repository.ts'

export type BorrowedGit = (args: string[], input?: string[]) => Promise<Buffer>

/** No borrowing lasts this long, so an older one was left by a kill. */
const ABANDONED_MS = 3_600_000

/** An executor can write to the system's temporary folder, so this is in DSH's home. */
async function newScratch(home: string): Promise<string> {
  const folder = join(home, 'great-plan', 'borrowed')
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const abandoned = (await readdir(folder)).filter(name => Date.now() - parseInt(name) > ABANDONED_MS)
  await Promise.all(abandoned.map(name => rm(join(folder, name), { recursive: true, force: true })))
  return mkdtemp(join(folder, `${Date.now()}-`))
}

function configOf(repository: Repository): string {
  const extensions = [
    ...(hashOf(repository) === 'sha256' ? ['objectFormat = sha256'] : []),
    ...(isReftable(repository) ? ['refStorage = reftable'] : []),
  ]
  const core = `[core]\nrepositoryformatversion = ${extensions.length > 0 ? 1 : 0}\n`
  return `${core}[extensions]\n${extensions.join('\n')}\n`
}

/** Returns the git directory, which for a linked worktree is not the one that it shares. */
async function copyReftables({ gitDirectory, commonDirectory }: Repository, scratch: string): Promise<string> {
  await cp(join(commonDirectory, 'reftable'), join(scratch, 'reftable'), { recursive: true })
  if (gitDirectory === commonDirectory) return scratch
  const linked = join(scratch, 'worktrees', 'linked')
  await cp(join(gitDirectory, 'reftable'), join(linked, 'reftable'), { recursive: true })
  await writeFile(join(linked, 'commondir'), '../..\n')
  await writeFile(join(linked, 'HEAD'), 'ref: refs/heads/none\n')
  return linked
}

export async function borrow<T>(
  home: string,
  repository: Repository,
  part: 'objects' | 'index' | 'reftables',
  work: (git: BorrowedGit) => Promise<T>,
): Promise<T> {
  const scratch = await newScratch(home)
  try {
    await Promise.all(['objects/info', 'refs', 'info'].map(name => mkdir(join(scratch, name), { recursive: true })))
    const excludes = () => Buffer.from(contentIfReadable(join(repository.commonDirectory, 'info', 'exclude')), 'latin1')
    const files = {
      'HEAD': 'ref: refs/heads/none\n',
      'config': configOf(repository),
      'objects/info/alternates': `${quoted(toRaw(join(repository.commonDirectory, 'objects')))}\n`,
      'shallow': contentOf(join(repository.commonDirectory, 'shallow')),
      ...(part === 'index' && { ...indexFilesOf(repository), 'info/exclude': excludes() }),
    }
    await Promise.all(Object.entries(files).map(([name, content]) => writeFile(join(scratch, name), content)))
    const gitDirectory = part === 'reftables' ? await copyReftables(repository, scratch) : scratch
    return await work((args, input) => git(gitDirectory, args, input))
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}
