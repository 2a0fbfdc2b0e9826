/** Numbers the lines of a diff, and divides them into pieces that are drawn one by one. */
import type { Hunk } from '../../host/contract.ts'

export interface DiffLine {
  sign: '+' | '-' | ' '
  /** The text lacks its line ending. */
  text: string
  endsInCrlf: boolean
  /** These are its numbers before and after the change. An added or removed line has only one that counts. */
  oldNumber: number
  newNumber: number
}

export interface Piece {
  lines: DiffLine[]
  /** This many unchanged lines before it are left out. */
  skipped: number
}

const PIECE_LINES = 100

export const numberOf = (line: DiffLine) => (line.sign === '-' ? line.oldNumber : line.newNumber)

export function linesOf({ line, oldLine, lines }: Hunk): DiffLine[] {
  let [oldNumber, newNumber] = [oldLine, line]
  return lines.map(raw => {
    const sign = raw[0] as DiffLine['sign']
    const endsInCrlf = raw.endsWith('\r')
    const numbered = { sign, text: raw.slice(1, endsInCrlf ? -1 : undefined), endsInCrlf, oldNumber, newNumber }
    if (sign !== '+') oldNumber++
    if (sign !== '-') newNumber++
    return numbered
  })
}

/** Takes the lines of each hunk. */
export function piecesOf(hunks: DiffLine[][]): Piece[] {
  return hunks.flatMap((lines, index) => {
    const shownUpTo = hunks[index - 1]?.findLast(({ sign }) => sign !== '+')?.oldNumber ?? 0
    return Array.from({ length: Math.ceil(lines.length / PIECE_LINES) }, (_, count) => ({
      lines: lines.slice(count * PIECE_LINES, (count + 1) * PIECE_LINES),
      skipped: count === 0 ? Math.max(0, lines[0]!.oldNumber - shownUpTo - 1) : 0,
    }))
  })
}

/** Tells whether the removed and the added lines end differently, which would not show unless the ends are marked. */
export function changesLineEnds(hunks: DiffLine[][]): boolean {
  const changed = hunks.flat().filter(({ sign }) => sign !== ' ')
  const [removed, added] = ['-', '+'].map(wanted => changed.filter(({ sign }) => sign === wanted))
  const hasCrlf = (lines: DiffLine[]) => lines.some(({ endsInCrlf }) => endsInCrlf)
  return removed!.length > 0 && added!.length > 0 && hasCrlf(removed!) !== hasCrlf(added!)
}
