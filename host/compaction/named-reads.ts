/** The reads that Instant spares, since the executor is about to work on those files. */
import { stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import type { History } from '../dsh/port.ts'
import { namesPath } from '../plan/markdown/named-paths.ts'
import { fileAccessOf } from './files.ts'
import { nodesOf } from './view.ts'
import type { Work } from './work.ts'

type Read = History['messages'][number] & { path: string }

const nameOf = (path: string): string => path.split(/[\\/]/).at(-1)!.normalize().toLowerCase()

/** A folder does not count: naming `src/` says nothing of one file in it. */
function namedBy(files: readonly string[], directory: string): (path: string) => boolean {
  const byName = Map.groupBy(files, file => (nameOf(file).includes('*') ? '*' : nameOf(file)))
  return path => {
    const patterns = byName.get('*')?.filter(file => namesPath(nameOf(file), basename(path))) ?? []
    return [...(byName.get(nameOf(path)) ?? []), ...patterns].some(file => namesPath(file, path, directory))
  }
}

/** The latest read of each named file among the first `end` messages, newest first, unless the log shows a later change. */
export function* latestReads(
  { messages }: History,
  end: number,
  files: readonly string[],
  directory: string,
): Work<Read[]> {
  if (files.length === 0) return []
  const isNamed = namedBy(files, directory)
  const nodes = nodesOf(messages, { recency: 'groups' })
  const seen = new Set<string>()
  const reads: Read[] = []
  for (let index = nodes.length - 1; index >= 0; index--) {
    const access = fileAccessOf(nodes[index]!)
    if (!access) continue
    const path = resolve(directory, access.path)
    if (seen.has(path)) continue
    seen.add(path)
    const message = messages[index]!
    // A read that an earlier compaction shortened is no longer the file.
    if (access.kind === 'read' && index < end && message.seq === message.rootSeq && isNamed(path))
      reads.push({ ...message, path })
    yield
  }
  return reads
}

/** A file that is gone, or that cannot be examined, counts as changed. Unlike `mtime`, `ctime` cannot be set back. */
const isUnchanged = ({ path, time }: Read): Promise<boolean> =>
  stat(path).then(
    ({ ctimeMs }) => Math.floor(ctimeMs) <= time,
    () => false,
  )

/** The seqs of the reads that are still true on disk and fit the budget. One that is too large leaves room for older ones. */
export async function withinBudget(reads: readonly Read[], budgetTokens: number): Promise<Set<number>> {
  const unchanged = await Promise.all(reads.map(isUnchanged))
  const spared = new Set<number>()
  let left = budgetTokens
  for (const [index, { seq, tokens }] of reads.entries()) {
    if (!unchanged[index] || tokens > left) continue
    left -= tokens
    spared.add(seq)
  }
  return spared
}
