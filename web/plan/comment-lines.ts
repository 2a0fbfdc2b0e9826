/** Ties a comment to a line of a diff, and finds that line again in another diff of the same file. */
import { LIMITS, type LineComment } from '../../host/contract.ts'
import { type DiffLine, numberOf } from './diff-lines.ts'

type Place = Pick<LineComment, 'line' | 'quote'>

export const isRemoved = (quoted: string) => quoted.startsWith('-')

/** A line that is too long to quote ends in an ellipsis. */
function quoted({ sign, text }: DiffLine): string {
  const start = Array.from(text.slice(0, LIMITS.quotedLineChars * 2))
    .slice(0, LIMITS.quotedLineChars)
    .join('')
  return sign + (start === text ? text : `${start}…`)
}

function placeAt(hunk: DiffLine[], index: number): Place {
  const before = hunk.slice(Math.max(0, index - LIMITS.quotedLines), index).map(quoted)
  const after = hunk.slice(index + 1, index + 1 + LIMITS.quotedLines).map(quoted)
  return { line: numberOf(hunk[index]!), quote: { before, own: quoted(hunk[index]!), after } }
}

export function placeOf(hunks: DiffLine[][], line: DiffLine): Place {
  const hunk = hunks.find(lines => lines.includes(line))!
  return placeAt(hunk, hunk.indexOf(line))
}

/** Returns the texts of the two lines beside the quoted one, in the version of the file that holds it. */
function neighboursIn({ before, own, after }: Place['quote']): (string | undefined)[] {
  const isBeside = (line: string) => !line.startsWith(isRemoved(own) ? '+' : '-')
  return [before.findLast(isBeside)?.slice(1), after.find(isBeside)?.slice(1)]
}

/** A line counts as the same if it has the same text, and either the same number or the same neighbours. */
export function lineOf(hunks: DiffLine[][], { line, quote }: Place): DiffLine | undefined {
  const start = quote.own.slice(1, LIMITS.quotedLineChars)
  const alike = hunks.flatMap(hunk =>
    hunk.flatMap((other, index) => {
      const isAlike = (other.sign === '-') === isRemoved(quote.own) && other.text.startsWith(start)
      return isAlike && quoted(other).slice(1) === quote.own.slice(1) ? { other, hunk, index } : []
    }),
  )
  const [above, below] = neighboursIn(quote)
  function hasSameNeighbours({ hunk, index }: (typeof alike)[number]) {
    const [otherAbove, otherBelow] = neighboursIn(placeAt(hunk, index).quote)
    return otherAbove === above && otherBelow === below
  }
  const moved = () => alike.filter(hasSameNeighbours)
  const unmoved = alike.find(({ other }) => numberOf(other) === line)
  return (unmoved ?? (moved().length === 1 ? moved()[0] : undefined))?.other
}
