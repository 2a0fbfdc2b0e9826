/** The files on disk that a plan names. DSH's file service does not say when a file changed, so this asks the disk. */
import { stat } from 'node:fs/promises'
import { basename, extname, join, relative, resolve, sep } from 'node:path'
import type { StaleFile } from '../contract.ts'
import { readDocument } from '../plan/markdown/blocks.ts'
import { filesOf } from '../plan/markdown/files.ts'
import { namesPath } from '../plan/markdown/named-paths.ts'
import { ifPresent, spelledOnDisk } from './disk.ts'
import { walk } from './walk.ts'

const namesIn = (plan: string) => filesOf(readDocument(plan.normalize()))
const lastNameOf = (path: string) => basename(path).normalize().toLowerCase()
export const fromDirectory = (directory: string, named: string) =>
  relative(directory, resolve(directory, named)).replaceAll(sep, '/')

async function search(directory: string, partials: string[]): Promise<string[]> {
  const byName = Map.groupBy(partials, lastNameOf)
  const { paths } = await walk(directory, {
    enters: name => !name.startsWith('.') || name === '.github',
    wants: path => byName.get(lastNameOf(path))?.some(named => namesPath(named, path, directory)) === true,
  })
  return paths
}

/** Paths from `directory`. With `searching`, a name that is no file there is taken as the end of a longer path. */
export async function findNamedFiles(directory: string, plan: string, searching: boolean): Promise<string[]> {
  const found = new Set<string>()
  const partials: string[] = []
  await Promise.all(
    namesIn(plan).map(async named => {
      const path = await spelledOnDisk(directory, fromDirectory(directory, named))
      const onDisk = path.startsWith('../') ? undefined : await ifPresent(stat(join(directory, path)))
      if (onDisk?.isFile()) found.add(path)
      else if (!onDisk && !named.endsWith('/')) partials.push(named)
    }),
  )
  if (searching && partials.length > 0) for (const path of await search(directory, partials)) found.add(path)
  return [...found]
}

/** Which of `paths` the plan names, and which single files inside `directory` it names that are not among them. */
export function namedAmong(directory: string, plan: string, paths: string[]): { present: string[]; absent: string[] } {
  const byName = Map.groupBy(paths, lastNameOf)
  const present: string[] = []
  const absent: string[] = []
  for (const named of namesIn(plan)) {
    const matching = byName.get(lastNameOf(named))?.filter(path => namesPath(named, path, directory)) ?? []
    present.push(...matching)
    const isFile = extname(named) !== '' && !/[*~]|\.\.\.|\/$/.test(named)
    if (matching.length === 0 && isFile && !fromDirectory(directory, named).startsWith('../')) absent.push(named)
  }
  return { present, absent }
}

/** Those that are gone, or have changed since they were named. */
export async function staleAmong(directory: string, named: { path: string; namedAt: number }[]): Promise<StaleFile[]> {
  const files = await Promise.all(
    named.map(async ({ path, namedAt }) => {
      const onDisk = await ifPresent(stat(join(directory, path)))
      return !onDisk || Math.floor(onDisk.mtimeMs) > namedAt ? { path, deleted: !onDisk } : []
    }),
  )
  return files.flat()
}
