/** Makes repositories, and reads all that is in a directory without git's help. */
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** As a user would, but whatever this machine's own configuration says. */
export function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' }
  return execFileSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' })
}

export function commitAll(directory: string): void {
  git(directory, 'init', '--quiet')
  git(directory, 'add', '--all')
  git(directory, 'commit', '--quiet', '--allow-empty', '--message', 'So far')
}

export function writeFiles(directory: string, files: Record<string, string | Buffer>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true })
    writeFileSync(join(directory, path), content)
  }
}

/** Each file's mode and content, and each link's target, outside `.git`. A name has a character for each byte. */
export function treeOf(directory: string, { times = false } = {}): Record<string, string> {
  const onDisk = (path: string) => Buffer.concat([Buffer.from(`${directory}/`), Buffer.from(path, 'latin1')])
  const walk = (folder: string): [string, string][] =>
    readdirSync(onDisk(folder), 'latin1').flatMap((name): [string, string][] => {
      const path = folder + name
      const stats = lstatSync(onDisk(path))
      if (name === '.git') return []
      if (stats.isDirectory()) return walk(`${path}/`)
      if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(onDisk(path), 'latin1')}`]]
      const hash = createHash('sha256')
        .update(readFileSync(onDisk(path)))
        .digest('hex')
      return [[path, `${stats.mode.toString(8)} ${hash}${times ? ` ${stats.ctimeMs}` : ''}`]]
    })
  return Object.fromEntries(walk(''))
}

/** With times, so that writing the same bytes again shows too. */
export const dotGitOf = (directory: string) => treeOf(join(directory, '.git'), { times: true })

/** Tells the repository who its user is, which `git` above does only for its own calls. */
export function setIdentity(directory: string): void {
  git(directory, 'config', 'user.name', '李 Ada')
  git(directory, 'config', 'user.email', 'ada@example.com')
}

/** Each commit but those of `commitAll`, oldest first, as its subject and its changes. */
export function logOf(directory: string): string[] {
  return git(
    directory,
    '-c',
    'core.quotePath=false',
    'log',
    '--reverse',
    '--no-renames',
    '--name-status',
    '--format=%x00%s',
  )
    .split('\0')
    .slice(1)
    .map(commit => commit.trim().replace(/\n+/, ': ').replaceAll('\n', ', ').replaceAll('\t', ' '))
    .filter(commit => !commit.startsWith('So far'))
}

export const gitStatusOf = (directory: string): string[] =>
  git(directory, '-c', 'core.quotePath=false', 'status', '--porcelain', '--no-renames').split('\n').filter(Boolean)
