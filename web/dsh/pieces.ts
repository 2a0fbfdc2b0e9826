/** DSH draws a diff from pairs of texts. */
import type { Hunk } from '../../host/contract.ts'

interface Piece {
  line: number
  oldText: string
  newText: string
}

const isChange = (line: string) => !line.startsWith(' ')

function pieceOf({ line, lines }: Hunk): Piece {
  const without = (sign: string) => lines.flatMap(text => (text.startsWith(sign) ? [] : `${text.slice(1)}\n`)).join('')
  return { line, oldText: without('+'), newText: without('-') }
}

/** Each stretch of changed lines, with no context. */
function stretchesOf({ line, lines }: Hunk): Hunk[] {
  const stretches: Hunk[] = []
  let at = line
  for (const [index, text] of lines.entries()) {
    if (isChange(text) && !isChange(lines[index - 1] ?? ' ')) stretches.push({ line: at, lines: [] })
    if (isChange(text)) stretches.at(-1)!.lines.push(text)
    if (!text.startsWith('-')) at++
  }
  return stretches
}

/**
 * A hunk goes without its context where DSH would draw that wrongly: as changed, if there are more changed lines than
 * it `compares`.
 */
export function piecesOf(hunks: Hunk[], compares: number): Piece[] {
  return hunks.flatMap(hunk => (hunk.lines.filter(isChange).length > compares ? stretchesOf(hunk) : hunk)).map(pieceOf)
}
