/**
 * The reads that Instant spares, since the executor is about to work on those files. All that was read of a file stays
 * or none of it, because a model takes the one page that it sees for the file.
 */
import { stat } from 'node:fs/promises'
import { basename, relative, resolve, sep } from 'node:path'
import type { History, Write } from '../dsh/port.ts'
import { namesPath } from '../plan/markdown/named-paths.ts'
import { HIDDEN } from '../prompts/compaction.ts'
import { fileAccessOf, firstLineAsked, type Lines, linesRead } from './files.ts'
import { hide } from './methods/shared.ts'
import type { PipelineStep } from './pipeline.ts'
import type { Candidate, View } from './types.ts'
import { nodesOf } from './view.ts'
import type { Work } from './work.ts'

interface Read extends Pick<History['messages'][number], 'seq' | 'time' | 'tokens'> {
  path: string
  lines: Lines
  /** An earlier compaction shortened it, so `lines` has only the first that was asked for. */
  shortened: boolean
}

export interface NamedFile {
  path: string
  /** These are all its reads. */
  seqs: number[]
  /** These of them hold every line that was read. Null if an earlier compaction took some lines. */
  pages: number[] | null
  /** Its pages fit the budget. */
  spared: boolean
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
    if (isNamed(path)) {
      const node = nodes[index]!
      const shortened = seq !== rootSeq
      const lines = shortened ? new Set([firstLineAsked(node)]) : linesRead(node)
      reads.push({ seq, time, tokens: index < end ? tokens : 0, path, lines, shortened })
    }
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

/** Picks the reads that add lines to newer ones. With `dropParts`, a read takes the place of newer ones that it holds. */
function pagesAmong(reads: readonly Read[], dropParts: boolean): Read[] {
  let pages: Read[] = []
  const lines = new Set<number | string>()
  for (const read of reads) {
    if (holdsAll(lines, read.lines)) continue
    if (dropParts) pages = pages.filter(page => !holdsAll(read.lines, page.lines))
    pages.push(read)
    for (const line of read.lines) lines.add(line)
  }
  return pages
}

const seqsOf = (reads: readonly Read[]): number[] => reads.map(({ seq }) => seq)

/** Spends the budget on the files that were read last. One that is too large leaves room for older ones. */
export function* withinBudget(reads: readonly Read[], budgetTokens: number): Work<NamedFile[]> {
  const files: NamedFile[] = []
  let left = budgetTokens
  for (const [path, all] of Map.groupBy(reads, read => read.path)) {
    yield
    const intact = all.filter(({ shortened }) => !shortened)
    const isWhole = all.every(read => !read.shortened || intact.some(({ lines }) => holdsAll(lines, read.lines)))
    // A later look at a few lines must not crowd out the read that holds them all.
    const withParts = pagesAmong(intact, false)
    const pages = tokensOf(withParts) <= left ? withParts : pagesAmong(intact, true)
    const spared = isWhole && tokensOf(pages) <= left
    if (spared) left -= tokensOf(pages)
    files.push({ path, seqs: seqsOf(all), pages: isWhole ? seqsOf(pages) : null, spared })
  }
  return files
}

/** Parts the files into those that these writes leave whole and the others. */
export function filesAfter(files: readonly NamedFile[], writes: readonly Write[]) {
  const written = new Set(writes.flatMap(({ seqs }) => seqs))
  const { kept = [], hidden = [] } = Object.groupBy(files, ({ pages }) =>
    pages?.every(seq => !written.has(seq)) ? 'kept' : 'hidden',
  )
  return { kept, hidden }
}

export const pathsOf = (files: readonly NamedFile[], directory: string): string[] =>
  files.map(({ path }) => relative(directory, path).replaceAll(sep, '/')).toSorted()

/** A step that hides every read of these files. The others would leave a recent page, or the ends of a long one. */
export function hidingWhole(files: readonly NamedFile[]): PipelineStep {
  const reads = new Set(files.flatMap(({ seqs }) => seqs))
  const plan = (view: View): Candidate[] =>
    view.nodes.filter(({ seq }) => reads.has(seq)).map(node => hide(view, node, HIDDEN.wholeFile))
  return {
    method: { id: 'great-plan:whole-files', name: { en: 'Whole files' }, recall: () => true, plan },
    options: {},
  }
}
