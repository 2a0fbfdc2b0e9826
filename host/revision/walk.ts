/** A bounded search of a directory. */
import { opendir } from 'node:fs/promises'
import { join } from 'node:path'
import { LIMITS } from '../contract.ts'
import { ifPresent } from './disk.ts'

const GENERATED = /^(?:node_modules|target|dist|build|vendor|venv|__pycache__)$/

interface Search {
  /** The folders to search, each with a final `/`. Absent: the directory itself. */
  within?: string[]
  /** By a folder's name. What tools generate is never entered, and links are not followed. */
  enters(name: string): boolean
  /** By a folder's path: it is searched before any that is not. */
  prefers?(path: string): boolean
  /** By a file's path from the directory. */
  wants(path: string): boolean
}

/** Nearest folders first, so that a search that reaches its limit has seen the likeliest. */
export async function walk(
  directory: string,
  { within = [''], enters, prefers, wants }: Search,
): Promise<{ paths: string[]; stoppedShort: boolean }> {
  const paths: string[] = []
  const preferred = [...within]
  const others: string[] = []
  let seen = 0
  for (let folder = preferred.shift(); folder !== undefined; folder = preferred.shift() ?? others.shift()) {
    for await (const entry of (await ifPresent(opendir(join(directory, folder), { bufferSize: 256 }))) ?? []) {
      if (++seen > LIMITS.searchedEntries) return { paths, stoppedShort: true }
      const path = folder + entry.name
      if (entry.isFile() && wants(path)) paths.push(path)
      if (!entry.isDirectory() || GENERATED.test(entry.name) || !enters(entry.name)) continue
      const queue = prefers?.(path) ? preferred : others
      queue.push(`${path}/`)
    }
  }
  return { paths, stoppedShort: false }
}
