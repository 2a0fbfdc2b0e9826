/** Cuts a draft into the pieces that a diff aligns. Joined, they are the draft. */
import { type Block, readDocument } from './blocks.ts'
import { labelOf } from './labels.ts'

export interface Piece {
  /** With the blank lines after it. */
  text: string
  /** From 1. */
  line: number
  /** A heading's level, else 0. */
  level: number
  /** Where its own number or bullet lies in `text`. */
  numbers: [start: number, end: number][]
  /** What it says, whatever its number and however it is wrapped. */
  content: string
}

const FIRST_CELL = /^(\s*\|\s*)(\d+)\s*\|/
const MARKER = /^\s*(\d{1,9}[.)]|[-*+])(?=\s|$)/

/** A number is left out only where it surely counts pieces: "2.5 GB" and "Python 3" say something. */
function numbersIn(text: string, kind: Block['kind']): Piece['numbers'] {
  const marker = kind === 'item' ? MARKER.exec(text) : null
  const start = marker?.[0].length ?? 0
  const numbers: Piece['numbers'] = marker ? [[start - marker[1]!.length, start]] : []
  const rest = text.slice(start, start + 64)
  const label = labelOf(rest)
  if (!label) return numbers
  const counts =
    label.kind === 'stage' ||
    label.kind === 'step' ||
    (kind === 'heading' && (label.kind === 'bare' || /^\s?[:：—–.-]/.test(rest.slice(label.end)))) ||
    (label.kind === 'bare' && (/^[.)、．）]/.test(rest.slice(label.end)) || /^\s*\[.\]/.test(rest)))
  if (counts) numbers.push([start + label.numberAt, start + label.numberAt + label.number.length])
  return numbers
}

function pieceOf(text: string, line: number, kind: Block['kind'], level: number, numbers: Piece['numbers']): Piece {
  if (kind === 'code') return { text, line, level, numbers: [], content: text.trimEnd() }
  const unnumbered = numbers.reduceRight((rest, [start, end]) => `${rest.slice(0, start)}\0${rest.slice(end)}`, text)
  return { text, line, level, numbers, content: unnumbered.trim().replace(/\s+/g, ' ') }
}

/** A heading, paragraph or list item is one piece. Code, tables, quotes and what lies between blocks go line by line. */
export function piecesOf(draft: string): Piece[] {
  const { lines, blocks } = readDocument(draft)
  const starts: { index: number; kind: Block['kind']; level: number }[] = []
  let next = 0
  lines.forEach((line, index) => {
    while (next < blocks.length && blocks[next]!.end <= index) next++
    if (line.trim() === '') return
    const block = blocks[next]
    if (!block || block.start > index) starts.push({ index, kind: MARKER.test(line) ? 'item' : 'code', level: 0 })
    else if (block.start === index)
      starts.push({ index, kind: block.kind, level: block.kind === 'heading' ? block.depth : 0 })
    else if (
      block.kind === 'code' ||
      block.kind === 'html' ||
      /^\s*[|>]/.test(line) ||
      numbersIn(line, 'paragraph').length > 0
    ) {
      starts.push({ index, kind: block.kind === 'code' ? 'code' : 'paragraph', level: 0 })
    }
  })
  if (starts.length === 0)
    return lines.length === 1 && lines[0] === '' ? [] : [pieceOf(lines.join('\n'), 1, 'paragraph', 0, [])]
  let rows = 0
  return starts.map(({ index, kind, level }, position) => {
    const end = starts[position + 1]?.index
    const text = lines.slice(position === 0 ? 0 : index, end).join('\n') + (end === undefined ? '' : '\n')
    // A table's first column counts its rows if it goes 1, 2, 3.
    const cell = FIRST_CELL.exec(text)
    rows = cell?.[2] === String(rows + 1) ? rows + 1 : 0
    return pieceOf(
      text,
      index + 1,
      kind,
      level,
      cell && rows > 0 ? [[cell[1]!.length, cell[1]!.length + cell[2]!.length]] : numbersIn(text, kind),
    )
  })
}
