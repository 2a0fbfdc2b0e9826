/** The reads that Instant spares, since the executor is about to work on those files. */
import { stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import type { History } from '../dsh/port.ts'
import { namesPath } from '../plan/markdown/named-paths.ts'
import { fileAccessOf, type Lines, linesRead } from './files.ts'
import { nodesOf } from './view.ts'
import type { Work } from './work.ts'

interface Read extends Pick<History['messages'][number], 'seq' | 'time' | 'tokens'> {
  path: string
  lines: Lines
}

const nameOf = (path: string): string => path.split(/[\\/]/).at(-1)!.normalize().toLowerCase()

/** A folder does not count: naming `src/` says nothing of one file in it. */
function namedBy(files: readonly string[], directory: string): (path: string) => boolean {
  const byName = Map.groupBy(files, file => (nameOf(file).includes('*') ? '*' : nameOf(file)))
  return path => {
    const patterns = byName.get('*')?.filter(file => namesPath(nameOf(file), basename(path))) ?? []
    return [...(byName.get(nameOf(path)) ?? []), ...patterns].some(file => namesPath(file, path, directory))
  }
}

/**
 * The reads of named files that the log shows no later change to, newest first. Those from `end` on stay, so cost
 * nothing.
 */
export function* currentReads(
  { messages }: History,
  end: number,
  files: readonly string[],
  directory: string,
): Work<Read[]> {
  if (files.length === 0) return []
  const isNamed = namedBy(files, directory)
  const nodes = nodesOf(messages, { recency: 'groups' })
  const changed = new Set<string>()
  const reads: Read[] = []
  for (let index = nodes.length - 1; index >= 0; index--) {
    const access = fileAccessOf(nodes[index]!)
    if (!access) continue
    const path = resolve(directory, access.path)
    if (access.kind === 'change') changed.add(path)
    if (changed.has(path)) continue
    const { seq, rootSeq, time, tokens } = messages[index]!
    // A read that an earlier compaction shortened is no longer the file.
    if (seq === rootSeq && isNamed(path))
      reads.push({ seq, time, tokens: index < end ? tokens : 0, path, lines: linesRead(nodes[index]!) })
    yield
  }
  return reads
}

/** A file that is gone, or that cannot be examined, counts as changed. Unlike `mtime`, `ctime` cannot be set back. */
const changedAt = (path: string): Promise<number> =>
  stat(path).then(
    ({ ctimeMs }) => Math.floor(ctimeMs),
    () => Infinity,
  )

export async function stillOnDisk(reads: readonly Read[]): Promise<Read[]> {
  const paths = [...new Set(reads.map(({ path }) => path))]
  const times = new Map(await Promise.all(paths.map(async path => [path, await changedAt(path)] as const)))
  return reads.filter(({ path, time }) => times.get(path)! <= time)
}

const tokensOf = (reads: readonly Read[]): number => reads.reduce((sum, { tokens }) => sum + tokens, 0)

const holdsAll = (whole: Lines, part: Lines): boolean => [...part].every(line => whole.has(line))

/**
 * The seqs of the reads that fit the budget and add lines to newer ones. One that is too large leaves room for older
 * ones.
 */
export function* withinBudget(reads: readonly Read[], budgetTokens: number): Work<Set<number>> {
  const files = new Map<string, { reads: Set<Read>; lines: Set<number | string> }>()
  let left = budgetTokens
  for (const read of reads) {
    yield
    const kept = files.get(read.path) ?? { reads: new Set(), lines: new Set() }
    if (holdsAll(kept.lines, read.lines)) continue
    // A later look at a few lines must not crowd out the read that holds them all.
    const replaced = read.tokens > left ? [...kept.reads].filter(({ lines }) => holdsAll(read.lines, lines)) : []
    const cost = read.tokens - tokensOf(replaced)
    if (cost > left) continue
    left -= cost
    for (const part of replaced) kept.reads.delete(part)
    for (const line of read.lines) kept.lines.add(line)
    kept.reads.add(read)
    files.set(read.path, kept)
  }
  return new Set([...files.values()].flatMap(kept => Array.from(kept.reads, ({ seq }) => seq)))
}
