/** Finds the files that `git add` would not take, whatever they hold. */
import { fieldsOf } from '../checkpoints/git.ts'
import { foldersOf, type RawPath } from '../checkpoints/paths.ts'
import { contentNow, statsAt, writeInto } from './disk.ts'
import { above, type Entries, isGitlink, listOf } from './entries.ts'
import type { UsersGit } from './git.ts'

export function isInInnerRepository(git: UsersGit, path: RawPath, known: Entries[]): boolean {
  const { top } = git.repository
  const isLinked = (place: RawPath): boolean => known.some(entries => isGitlink(entries.get(place)))
  const isCheckout = (folder: RawPath): boolean =>
    statsAt(top, folder)?.isDirectory() === true && statsAt(top, `${folder}/.git`) !== undefined
  return isLinked(path) || foldersOf(path).some(folder => isLinked(folder) || isCheckout(folder))
}

/**
 * Goes by today's rules, so a file that one phase made and a later one ignored gets into no commit. Git is asked in a
 * tree that holds only the rules, since it fails on a path whose folder has since become a link.
 */
export async function ignoredAmong(git: UsersGit, paths: RawPath[]): Promise<RawPath[]> {
  if (paths.length === 0) return []
  const tree = git.newFolder()
  for (const rules of new Set(paths.flatMap(path => above(path, '.gitignore')))) {
    const content = await contentNow(git.repository.top, rules)
    if (content) await writeInto(tree, rules, content)
  }
  // Git would read a name that starts with a colon as an instruction.
  const input = listOf(paths.map(path => `./${path}`))
  const ignored = await git.find(['check-ignore', '--no-index', '-z', '--stdin'], { tree, input })
  return fieldsOf(ignored).map(path => path.slice('./'.length))
}
