/** Tells cheaply whether anybody has worked in a repository, by reading plain files. */
import { createHash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync } from 'node:fs'
import { isDenied, isMissing } from './git.ts'
import { onDisk, type RawPath } from './paths.ts'

/** The index is not among these, since merely asking git for the status can rewrite it. */
const TELLING = ['HEAD', 'config', 'packed-refs', 'refs', 'reftable/tables.list', 'logs/HEAD', 'info/exclude']

/**
 * Returns a digest of the branches, tags, stash and settings of the repository in `folder`, which ends in `/`. A copy
 * of the repository has the same one. It is undefined if the folder has no `.git`.
 */
export function stateOf(root: RawPath, folder: RawPath): string | undefined {
  const hash = createHash('sha1')
  function add(path: RawPath, names?: string[]): boolean {
    const file = onDisk(root, path)
    try {
      const stats = lstatSync(file)
      if (stats.isFile()) hash.update(`${path.slice(folder.length)}\0`).update(readFileSync(file))
      if (stats.isDirectory()) for (const name of names ?? readdirSync(file, 'latin1').sort()) add(`${path}/${name}`)
      return true
    } catch (error) {
      if (isMissing(error) || isDenied(error)) return false
      throw error
    }
  }
  return add(`${folder}.git`, TELLING) ? hash.digest('hex') : undefined
}

/** Gives the states as a checkpoint's notes hold them. */
export function statesOf(root: RawPath, folders: RawPath[]): [RawPath, string][] | undefined {
  const states = folders.flatMap((folder): [RawPath, string][] => {
    const state = stateOf(root, folder)
    return state === undefined ? [] : [[folder, state]]
  })
  return states.length > 0 ? states : undefined
}
