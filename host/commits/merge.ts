/** Carries one change over to another version of its file. */
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Entry, idIn, modeIn } from './entries.ts'
import { failureOf, type UsersGit } from './git.ts'

/** Returns `onto` with what changed from `base` to `changed`, or undefined if the two changes overlap. */
export type Merge = (onto: Entry, base: Entry, changed: Entry) => Promise<Entry | undefined>

function ifOneSided(onto: string, base: string, changed: string): string | undefined {
  if (onto === base) return changed
  return changed === base || changed === onto ? onto : undefined
}

async function mergedLines(git: UsersGit, ids: string[]): Promise<string | undefined> {
  const contents = await Promise.all(ids.map(id => git.run(['cat-file', 'blob', id])))
  if (contents.some(content => content.includes(0))) return undefined
  const folder = git.newFolder()
  const files = ['onto', 'base', 'changed'].map(name => join(folder, name))
  await Promise.all(files.map((file, at) => writeFile(file, contents[at]!, { flag: 'wx' })))
  const args = ['merge-file', '--stdout', '--quiet', ...files]
  const result = await git.attempt(args)
  const { exitCode, stdout } = result
  // Up to 127, the exit code counts the conflicts.
  if (exitCode === null || exitCode > 127) throw failureOf(args, result)
  return exitCode === 0 ? git.text(['hash-object', '-w', '--no-filters', '--stdin'], { input: stdout }) : undefined
}

async function merged(git: UsersGit, sides: [Entry, Entry, Entry]): Promise<Entry | undefined> {
  const [onto, base, changed] = sides
  if (!sides.every(entry => modeIn(entry).startsWith('100'))) return undefined
  const mode = ifOneSided(modeIn(onto), modeIn(base), modeIn(changed))
  const id = ifOneSided(idIn(onto), idIn(base), idIn(changed)) ?? (await mergedLines(git, sides.map(idIn)))
  return id && `${mode} ${id}`
}

export function mergerFor(git: UsersGit): Merge {
  const known = new Map<string, Entry | undefined>()
  return async (...sides) => {
    const key = sides.join()
    if (!known.has(key)) known.set(key, ifOneSided(...sides) ?? (await merged(git, sides)))
    return known.get(key)
  }
}
