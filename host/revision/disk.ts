/** Looks at the disk itself, for what DSH's file service does not tell. */
import { readdir } from 'node:fs/promises'
import { resolve } from 'node:path'

/** What a path in a plan may well be, and says nothing about the plan. */
const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'EACCES', 'EPERM', 'ELOOP', 'EINVAL'])

export function ifPresent<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: NodeJS.ErrnoException) => (ABSENT.has(error.code!) ? undefined : Promise.reject(error)))
}

/**
 * An accented letter can be one code point or two. A keyboard types the one, and a name made on a Mac may have the
 * other.
 */
export async function spelledOnDisk(directory: string, path: string): Promise<string> {
  const spelled: string[] = []
  for (const name of path.split('/')) {
    const folder = resolve(directory, [...spelled, '.'].join('/'))
    const names = name.normalize('NFC') === name.normalize('NFD') ? [] : ((await ifPresent(readdir(folder))) ?? [])
    spelled.push(names.includes(name) ? name : (names.find(other => other.normalize() === name.normalize()) ?? name))
  }
  return spelled.join('/')
}
