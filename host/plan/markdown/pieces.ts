/** Cuts a draft into the pieces that a diff aligns. Joined, they are the draft. */
import { type Block, type Document, readDocument } from './blocks.ts'
import { findSeries, LIST_MARKER, type Mark, marksIn } from './numbers.ts'
import { unwrapped } from './wrapping.ts'

export interface Piece {
  /** With the blank lines after it. */
  text: string
  /** From 1. */
  line: number
  /** A heading's level, else 0. */
  level: number
  /** How many pieces it is indented under. By the eye, as a model reads it: Markdown overlooks a small indent. */
  depth: number
  isCode: boolean
  marks: Mark[]
  /** What it says, whatever its marks and however it is wrapped. */
  content: string
}

/** Two versions of one piece. */
export interface Changed {
  before: Piece
  after: Piece
  /** For each mark, whether it is the same or only renumbered. */
  unchangedMarks: boolean[]
}

interface Start {
  index: number
  kind: Block['kind']
  level: number
}

const TAB_WIDTH = 4

function indentOf(line: string): number {
  const length = line.search(/[^\s>]|$/)
  let width = 0
  for (let at = 0; at < length; at++) width += line[at] === '\t' ? TAB_WIDTH - (width % TAB_WIDTH) : 1
  return width
}

/** Whether a line of a block steps in or out from the one above, as no wrapping would make it. */
function stepsAside(lines: string[], index: number, block: Block): boolean {
  const above = lines[index - 1]!
  const indent = indentOf(lines[index]!)
  if (block.kind !== 'item' || index > block.start + 1) return indent !== indentOf(above)
  // An item's second line may hang or not, unless the first leads into it.
  return indent <= indentOf(above) && /[:：]\s*$/.test(above)
}

const quoteMarksBeforeProse = (line: string): string | undefined => /^\s*(?:> ?)+(?=[^\s>|#])/.exec(line)?.[0]

/** Whether a line only carries on the quoted prose of the one above. */
function wrapsQuote(lines: string[], index: number): boolean {
  const marks = quoteMarksBeforeProse(lines[index]!)
  const isItem = marks !== undefined && LIST_MARKER.test(lines[index]!.slice(marks.length))
  return marks !== undefined && !isItem && marks === quoteMarksBeforeProse(lines[index - 1]!)
}

/**
 * A heading, paragraph or list item is one piece. Code, tables, a quote that holds code and what lies between blocks go
 * line by line.
 */
function startsIn({ lines, blocks }: Document): Start[] {
  const starts: Start[] = []
  const withFence = new Set(blocks.filter(({ text }) => /```|~~~/.test(text)))
  let next = 0
  lines.forEach((line, index) => {
    while (next < blocks.length && blocks[next]!.end <= index) next++
    if (line.trim() === '') return
    const block = blocks[next]
    if (!block || block.start > index) starts.push({ index, kind: LIST_MARKER.test(line) ? 'item' : 'code', level: 0 })
    else if (block.start === index)
      starts.push({ index, kind: block.kind, level: block.kind === 'heading' ? block.depth : 0 })
    else if (
      block.kind === 'code' ||
      block.kind === 'html' ||
      (/^\s*[|>]/.test(line) && (withFence.has(block) || !wrapsQuote(lines, index))) ||
      stepsAside(lines, index, block) ||
      marksIn(line, 'paragraph').length > 0
    ) {
      starts.push({ index, kind: block.kind === 'code' ? 'code' : 'paragraph', level: 0 })
    }
  })
  return starts
}

/** Spaces count in code. */
function contentOf(text: string, kind: Block['kind'], marks: Mark[]): string {
  if (kind === 'code') return text.trimEnd()
  return unwrapped(
    marks.reduceRight((rest, { start, end }) => `${rest.slice(0, start)}\0${rest.slice(end)}`, text).trim(),
  )
}

export function piecesOf(draft: string): Piece[] {
  const document = readDocument(draft)
  const { lines } = document
  const starts = startsIn(document)
  const whole = lines.join('\n')
  if (starts.length === 0 && whole !== '') starts.push({ index: 0, kind: 'paragraph', level: 0 })

  const indents: number[] = []
  const depthOf = ({ index, kind }: Start): number => {
    if (kind === 'heading') indents.length = 0
    if (kind === 'heading' || kind === 'code') return 0
    const indent = indentOf(lines[index]!)
    while (indents.length > 0 && indents.at(-1)! >= indent) indents.pop()
    return indents.push(indent) - 1
  }
  let line = 0
  let offset = 0
  const pieces = starts.map((start, position): Piece => {
    const { index, kind, level } = start
    const from = offset
    for (const end = starts[position + 1]?.index ?? lines.length; line < end; line++) offset += lines[line]!.length + 1
    const text = whole.slice(from, offset)
    const marks = marksIn(text, kind)
    return {
      text,
      line: index + 1,
      level,
      depth: depthOf(start),
      isCode: kind === 'code',
      marks,
      content: contentOf(text, kind, marks),
    }
  })
  findSeries(pieces)
  return pieces
}
