/** Finds the part of a line that an edit changed, so that a small change in a long line stands out. */
import type { DiffLine } from './diff-lines.ts'

export type Range = [from: number, to: number]

const wordsOf = (text: string) => text.match(/[\p{Script=Latin}\d_$]+|[^]/gu) ?? []

/** Counts the words with which both lists begin. */
function sharedBy(a: string[], b: string[]): number {
  const first = a.findIndex((word, index) => word !== b[index])
  return first < 0 ? a.length : first
}

/** Lines that have little in common were replaced, and get no range. */
function rangesOf(removed: DiffLine, added: DiffLine): [DiffLine, Range][] {
  const [before, after] = [wordsOf(removed.text), wordsOf(added.text)]
  const head = sharedBy(before, after)
  const tail = sharedBy(before.slice(head).toReversed(), after.slice(head).toReversed())
  const [start, end] = [before.slice(0, head).join(''), before.slice(before.length - tail).join('')]
  const longest = Math.max(removed.text.trim().length, added.text.trim().length)
  if ((start + end).trim().length < longest / 3) return []
  return [removed, added].map(line => [line, [start.length, line.text.length - end.length]])
}

/** Removed lines are paired with the added ones that follow them, if there are as many. */
export function editedRanges(lines: DiffLine[]): Map<DiffLine, Range> {
  const signs = lines.map(({ sign }) => sign).join('')
  const pairs = [...signs.matchAll(/(-+)(\++)/g)].flatMap(({ index, 1: removed, 2: added }) => {
    const count = removed!.length
    if (count !== added!.length) return []
    return lines.slice(index, index + count).flatMap((line, at) => rangesOf(line, lines[index + count + at]!))
  })
  return new Map(pairs)
}
