/** Where each phase's own text lies. */
import { readPlan } from './reading.ts'
import { type Part, partsOf, todoParts, treeOf } from './tree.ts'

/** Lines, from 1, both included. */
export interface LineSpan {
  line: number
  lastLine: number
}

/** The bullets right under a numbered item belong to it, even if they are not indented. */
function endOf(part: Part, partAt: Map<number, Part>, lines: string[]): number {
  let end = Math.max(part.lastLine, part.children.at(-1)?.lastLine ?? 0)
  if (part.form !== 'item' || !part.numbered) return end
  for (let line = end + 1; line <= lines.length; line++) {
    const next = partAt.get(line)
    if (next?.form === 'item' && !next.numbered) line = end = next.lastLine
    else if (lines[line - 1]!.trim()) break
  }
  return end
}

/**
 * A phase ends with its section or list item, and at the latest where the next one starts. One that starts inside
 * another takes over the rest of it.
 */
export function spansAt(starts: number[], parts: Part[], lines: string[]): LineSpan[] {
  const partAt = new Map(parts.map(part => [part.line, part]))
  let reach = 0
  return starts.map((line, index) => {
    const part = partAt.get(line)
    const next = starts[index + 1] ?? lines.length + 1
    // What stands unindented between two items belongs to the first.
    const reachesNext = part?.form === 'item' && partAt.get(next)?.parent === part.parent
    reach = Math.max(reach, part && !reachesNext ? endOf(part, partAt, lines) : next - 1)
    let lastLine = Math.min(next - 1, reach)
    while (lastLine > line && !lines[lastLine - 1]?.trim()) lastLine--
    return { line, lastLine }
  })
}

/**
 * The span and the text of the phase at each of `starts`, which are the lines of all the plan's phases, those left out
 * too. They come back in the plan's order. The text has no BOM, and ends its lines with "\n".
 */
export function phaseTexts(markdown: string, starts: number[]): (LineSpan & { text: string })[] {
  const reading = readPlan(markdown)
  const { lines } = reading
  const ordered = starts.toSorted((a, b) => a - b)
  return spansAt(ordered, [...todoParts(reading), ...partsOf(treeOf(reading))], lines).map(span => ({
    ...span,
    text: lines.slice(span.line - 1, span.lastLine).join('\n'),
  }))
}
