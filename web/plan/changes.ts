// The package's index would bring every other kind of diff into the bundle.
import { diffArrays } from 'diff/lib/diff/array.js'

const CONTEXT_LINES = 2
/** Diffing is quadratic in the number of edits. Past this many, a passage is shown as replaced whole. */
const MAX_EDITS = 600

export interface Span {
  text: string
  changed: boolean
}

export type Passage =
  | { kind: 'same' | 'removed' | 'added'; spans: Span[] }
  | { kind: 'skipped'; lines: number }

function diff(before: string[], after: string[]) {
  return diffArrays(before, after, { maxEditLength: MAX_EDITS })
    ?? [{ value: before, removed: true, added: false }, { value: after, removed: false, added: true }]
}

// Chinese has no spaces between its words.
const wordsOf = (lines: string[]) =>
  Array.from(new Intl.Segmenter('zh', { granularity: 'word' }).segment(lines.join('\n')), ({ segment }) => segment)

function whole(kind: 'same' | 'removed' | 'added', lines: string[]): Passage {
  return { kind, spans: [{ text: lines.join('\n'), changed: kind !== 'same' }] }
}

function replaced(before: string[], after: string[]): Passage[] {
  const parts = diff(wordsOf(before), wordsOf(after))
  const side = (without: 'added' | 'removed') => parts
    .filter(part => !part[without])
    .map(part => ({ text: part.value.join(''), changed: part.added || part.removed }))
  return [{ kind: 'removed', spans: side('added') }, { kind: 'added', spans: side('removed') }]
}

function abridged(lines: string[], head: number, tail: number): Passage[] {
  const skipped = lines.length - head - tail
  if (skipped < 2) return [whole('same', lines)]
  return [
    ...(head ? [whole('same', lines.slice(0, head))] : []),
    { kind: 'skipped', lines: skipped },
    ...(tail ? [whole('same', lines.slice(-tail))] : []),
  ]
}

/** Changed lines with their changed words marked, and a little context. Empty if only line endings differ. */
export function changesBetween(before: string, after: string): Passage[] {
  const linesOf = (text: string) => text.trimEnd().split(/\r\n?|\n/)
  const parts = diff(linesOf(before), linesOf(after))
  if (!parts.some(part => part.added || part.removed)) return []
  return parts.flatMap((part, index) => {
    const previous = parts[index - 1]
    const next = parts[index + 1]
    if (part.removed) return next?.added ? replaced(part.value, next.value) : whole('removed', part.value)
    if (part.added) return previous?.removed ? [] : whole('added', part.value)
    return abridged(part.value, previous ? CONTEXT_LINES : 0, next ? CONTEXT_LINES : 0)
  })
}
