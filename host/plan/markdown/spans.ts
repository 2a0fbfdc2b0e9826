/** Where each phase's own text lies. */
import { readDocument } from './blocks.ts'
import { type Part, partsOf, treeOf } from './tree.ts'

/** Lines, from 1, both included. */
export interface Span {
  line: number
  lastLine: number
}

/** A phase ends with its section or list item, and at the latest where the next one starts. */
export function spansAt(starts: number[], parts: Part[], lines: string[]): Span[] {
  const partAt = new Map(parts.map(part => [part.line, part]))
  return starts.map((line, index) => {
    const part = partAt.get(line)
    const next = starts[index + 1] ?? lines.length + 1
    // What stands unindented between two items belongs to the first.
    const reachesNext = part?.form === 'item' && partAt.get(next)?.parent === part.parent
    let lastLine = Math.min(next - 1, part && !reachesNext ? part.lastLine : Infinity)
    while (lastLine > line && !lines[lastLine - 1]?.trim()) lastLine--
    return { line, lastLine }
  })
}

/**
 * The span and the text of the phase at each of `starts`, which are the lines of all the plan's phases, those left out
 * too. They come back in the plan's order. The text has no BOM, and ends its lines with "\n".
 */
export function phaseTexts(markdown: string, starts: number[]): (Span & { text: string })[] {
  const document = readDocument(markdown)
  const { lines } = document
  const ordered = starts.toSorted((a, b) => a - b)
  return spansAt(ordered, partsOf(treeOf(document)), lines).map(span => ({
    ...span,
    text: lines.slice(span.line - 1, span.lastLine).join('\n'),
  }))
}
