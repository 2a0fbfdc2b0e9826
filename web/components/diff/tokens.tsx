/** Gives the lines of a diff their colours and marks, in the form that the library draws. */
import type { HunkTokens, RenderToken, TokenNode } from 'react-diff-view'
import type { ColouredText, Highlighter } from '../../dsh/highlighter.ts'
import type { DiffLine } from '../../plan/diff-lines.ts'
import { editedRanges, type Range } from '../../plan/edited-words.ts'
import css from './lines.module.css'

export const renderToken: RenderToken = ({ type, text, colour }, _default, index) => (
  <span
    key={index}
    className={css[type]}
    style={{ color: colour && `color-mix(in srgb, ${colour} var(--colour-share), currentColor)` }}
  >
    {text}
  </span>
)

/** Cuts a line's coloured parts where its edited range begins and ends. */
function marked(parts: ColouredText[], [from, to]: Range = [0, 0]): TokenNode[] {
  let offset = 0
  return parts.flatMap(({ text, style: { color: colour } }) => {
    const [start, end] = [Math.max(0, from - offset), Math.max(0, to - offset)]
    offset += text.length
    return [
      { type: 'unedited', text: text.slice(0, start), colour },
      { type: 'edited', text: text.slice(start, end), colour },
      { type: 'unedited', text: text.slice(end), colour },
    ].filter(token => token.text !== '')
  })
}

/** Each side is coloured as a text of its own. The library looks a line's tokens up by its number. */
export function tokensOf(lines: DiffLine[], highlight: Highlighter, marksEnds?: boolean): HunkTokens {
  const ranges = editedRanges(lines)
  function sideOf(without: DiffLine['sign'], number: 'oldNumber' | 'newNumber') {
    const own = lines.filter(({ sign }) => sign !== without)
    const coloured = highlight(own.map(({ text }) => `${text}\n`).join(''))
    const side: TokenNode[][] = []
    for (const [index, line] of own.entries()) {
      const parts = coloured?.[index]
      // What is drawn must be the line itself, whatever the highlighter made of it.
      const isWhole = parts?.map(({ text }) => text).join('') === line.text
      const tokens = marked(isWhole ? parts : [{ text: line.text, style: {} }], ranges.get(line))
      // The library draws a line of one token as a blank, so each line gets its end as a second.
      side[line[number] - 1] = [...tokens, { type: marksEnds && line.endsInCrlf ? 'crlf' : 'end' }]
    }
    return side
  }
  return { old: lines.some(({ sign }) => sign === '-') ? sideOf('+', 'oldNumber') : [], new: sideOf('-', 'newNumber') }
}
