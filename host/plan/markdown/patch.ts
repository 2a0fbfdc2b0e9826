/**
 * An edit, line by line and exactly, for a model. What a reader is shown forgives spacing and renumbering; this
 * forgives nothing.
 */
import { type Block, normalized, readDocument } from './blocks.ts'
import { commonPairs, COMPARISONS, numbering, type Pair } from './subsequence.ts'

/** Each change comes after the headings that it falls under and the line that it follows, so that it can be placed. */
export function patchBetween(before: string, after: string): string {
  const old = normalized(before).split('\n')
  const { lines: now, blocks } = readDocument(after)
  const headingAt = new Map(blocks.filter(({ kind }) => kind === 'heading').map(block => [block.start, block]))
  const numberOf = numbering()
  const end: Pair = [old.length, now.length]
  const kept = commonPairs(old.map(numberOf), now.map(numberOf), { from: [0, 0], to: end }, { left: COMPARISONS }, 1)

  const patch: string[] = []
  // What has gone by since the last change.
  let headings: Block[] = []
  let lastLine: number | undefined
  let [left, right] = [0, 0]
  for (const [nextLeft, nextRight] of [...kept, end]) {
    if (left < nextLeft || right < nextRight) {
      for (const line of new Set([...headings.map(({ start }) => start), lastLine]))
        if (line !== undefined) patch.push(`  ${now[line]}`)
      for (; left < nextLeft; left++) patch.push(`- ${old[left]}`)
      for (; right < nextRight; right++) patch.push(`+ ${now[right]}`)
      headings = []
      lastLine = undefined
    }
    const heading = headingAt.get(right)
    if (heading) headings = [...headings.filter(({ depth }) => depth < heading.depth), heading]
    if (now[right]?.trim()) lastLine = right
    left++
    right++
  }
  return patch.join('\n')
}
