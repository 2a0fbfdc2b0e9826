/** Gives a check the environment in which the project itself would run it. */
import { existsSync, globSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import type { Location, ShellOrder } from '../dsh/port.ts'

type Place = Pick<Location, 'directory' | 'project'>

const PROGRAMS = process.platform === 'win32' ? 'Scripts' : 'bin'
const SITE_PACKAGES = '{lib/*,Lib}/site-packages'

const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))]

/** The directory and the folders above it, up to the top of its checkout, or outside git up to the project. */
function foldersOf({ directory, project }: Place): string[] {
  const folders = upFrom(resolve(directory))
  const top = folders.findIndex(folder => existsSync(join(folder, '.git')))
  const last = top === -1 ? folders.indexOf(resolve(project)) : top
  return folders.slice(0, Math.max(last, 0) + 1)
}

/** If the last of `folders` is the top of a worktree, gives the same folders in its main checkout. */
function inMainCheckout(folders: string[]): string[] {
  const top = folders.at(-1)!
  const link = join(top, '.git')
  if (!statSync(link, { throwIfNoEntry: false })?.isFile()) return []
  const main = /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/][^\\/]+$/.exec(readFileSync(link, 'utf8').trim())?.[1]
  return main === undefined ? [] : folders.map(folder => resolve(top, main, relative(top, folder)))
}

const venvIn = (folders: string[]): string | undefined =>
  folders.map(folder => join(folder, '.venv')).find(venv => existsSync(join(venv, PROGRAMS)))

function hasEditableInstall(venv: string): boolean {
  return globSync(`${SITE_PACKAGES}/{*.egg-link,*.dist-info/direct_url.json}`, { cwd: venv }).some(
    path => path.endsWith('.egg-link') || /"editable":\s*true/.test(readFileSync(join(venv, path), 'utf8')),
  )
}

/**
 * A worktree without a `.venv` borrows that of its main checkout, unless a package is installed there as editable.
 * Tests would then import the main checkout's code, and pass whatever the worktree holds.
 */
function venvOf(place: Place): string | undefined {
  const folders = foldersOf(place)
  const own = venvIn(folders)
  if (own) return own
  const borrowed = venvIn(inMainCheckout(folders))
  return borrowed && !hasEditableInstall(borrowed) ? borrowed : undefined
}

export function environmentOf(place: Place): Pick<ShellOrder, 'env' | 'programs'> {
  const env = { CI: 'true' }
  const venv = venvOf(place)
  return venv ? { env: { ...env, VIRTUAL_ENV: venv }, programs: join(venv, PROGRAMS) } : { env }
}
