/** Which of a draft's numbers only count its pieces, so that a diff may pass over their renumbering. */
import type { Block } from './blocks.ts'
import { labelOf, opensSeries } from './labels.ts'

/** A bullet, or a number that stands where one that counts would. */
export interface Mark {
  /** Where it lies in its piece's text. */
  start: number
  end: number
  /** In lower case. Every bullet is "-". */
  written: string
  /** What it would count, such as list items or "Step" headings. */
  form: string
  series: Series | undefined
}

/** Numbers of one form that follow each other. */
interface Series {
  /** That of its marks, and how deep they lie. */
  form: string
  /** How it begins, if it counts. "Day 30" does not, and neither does "Day 1, Day 2, Day 30". */
  first: string | undefined
  length: number
  last: string
  /** The "2." of "2.1", and the series that it is taken from. */
  prefix: string
  outer: Series | undefined
  /** The piece that its last member is under. */
  parent: Marked | undefined
}

interface Marked {
  /** A heading's level, else 0. */
  level: number
  depth: number
  marks: Mark[]
}

export const LIST_MARKER = /^\s*((\d{1,9})[.)]|[-*+])(?=\s|$)/
const FIRST_CELL = /^(\s*\|\s*)(\d+)\s*\|/
/** As in "## 1 建表" or "**2 Backfill**". Too little for a label, which needs no series to be one. */
const LONE_NUMBER = /^([^\p{L}\p{N}]{0,12})(\d{1,3}(?![\da-z.%])|[一二三四五六七八九十]{1,3}(?=\s))/iu

const markAt = (start: number, number: string, form: string): Mark => ({
  start,
  end: start + number.length,
  written: number.toLowerCase(),
  form,
  series: undefined,
})

/** A plain "Step 2 comes later" is no part of the bold steps around it. */
const formOf = (kind: Block['kind'], lead: string, word: string): string =>
  `${kind} ${lead.includes('**') ? '**' : ''}${word}`

/** The number of a label such as "Step 2", at `start` in the text. "2.5 GB" and "Python 3" are none. */
function labelMark(text: string, start: number, kind: Block['kind']): Mark | undefined {
  const rest = text.slice(start, start + 64)
  const label = labelOf(rest)
  if (!label) {
    const lone = kind === 'heading' || rest.startsWith('**') ? LONE_NUMBER.exec(rest) : null
    return lone ? markAt(start + lone[1]!.length, lone[2]!, formOf(kind, lone[1]!, '')) : undefined
  }
  const after = rest.slice(label.end)
  const mayCount =
    label.kind === 'stage' ||
    label.kind === 'step' ||
    (kind === 'heading' && (label.kind === 'bare' || /^\s?[:：—–.-]/.test(after))) ||
    (label.kind === 'bare' && (/^[.)、．）]/.test(after) || /^\s*\[.\]/.test(rest)))
  const form = formOf(kind, rest.slice(0, label.numberAt), label.word)
  return mayCount ? markAt(start + label.numberAt, label.number, form) : undefined
}

export function marksIn(text: string, kind: Block['kind']): Mark[] {
  if (kind === 'code') return []
  const cell = FIRST_CELL.exec(text)
  if (cell) return [markAt(cell[1]!.length, cell[2]!, 'row')]
  const marks: Mark[] = []
  const item = kind === 'item' ? LIST_MARKER.exec(text) : null
  const end = item?.[0].length ?? 0
  if (item) {
    const number = item[2]
    const start = end - item[1]!.length
    marks.push({ start, end, written: number ?? '-', form: number ? 'list' : 'bullet', series: undefined })
  }
  const label = labelMark(text, end, kind)
  if (label) marks.push(label)
  return marks
}

const inTens = (tens: string[], ones: string[]): string[] => tens.flatMap(ten => ones.map(one => ten + one)).slice(1)
const NUMERALS = [
  [...'abcdefghijklmnopqrstuvwxyz'],
  [...'①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳'],
  'zero one two three four five six seven eight nine ten'.split(' '),
  inTens(['', 'x', 'xx'], ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix']),
  ['零', ...inTens(['', '十', ...[...'二三四五六七八九'].map(digit => `${digit}十`)], ['', ...'一二三四五六七八九'])],
]
const NEIGHBOURS = new Set(
  NUMERALS.flatMap(numerals => numerals.slice(1).map((next, index) => `${numerals[index]} ${next}`)),
)

const follows = (last: string, next: string): boolean =>
  Number(next) === Number(last) + 1 || NEIGHBOURS.has(`${last} ${next}`)

/** "2.1" is under "2" though both are written at one level. */
const rankOf = ({ level, depth, marks }: Marked): number =>
  level === 0 ? 10 + depth : level + (marks[0]?.written.match(/\./g)?.length ?? 0) / 10

/** The series of the piece above that "2." stands for: "Phase 2", or "二、". */
function outerSeries(above: Marked[], prefix: string): Series | undefined {
  const number = prefix.slice(0, -1)
  return above
    .flatMap(({ marks }) => marks)
    .findLast(({ written, series }) => written === number || (series?.first && String(series.length) === number))
    ?.series
}

/** Gives each number its series. A series may run on from one section into the next. */
export function findSeries(pieces: Marked[]): void {
  const latest = new Map<string, Series>()
  const above: Marked[] = []
  for (const piece of pieces) {
    const rank = rankOf(piece)
    while (above.length > 0 && rankOf(above.at(-1)!) >= rank) above.pop()
    const parent = above.at(-1)
    for (const mark of piece.marks) {
      if (mark.form === 'bullet') continue
      const prefix = /^.*\D(?=\d+$)/.exec(mark.written)?.[0] ?? ''
      const number = mark.written.slice(prefix.length)
      const form = `${mark.form} ${rank}`
      let series = latest.get(form)
      if (series?.prefix !== prefix || !follows(series.last, number)) {
        const opens = opensSeries({ number })
        if (series && !opens && series.parent === parent) series.first = undefined
        const outer = prefix.endsWith('.') ? outerSeries(above, prefix) : undefined
        const first = outer ? `.${number}` : mark.written
        series = { form, first: opens ? first : undefined, length: 0, last: number, prefix, outer, parent }
        latest.set(form, series)
      }
      series.length++
      series.last = number
      series.parent = parent
      mark.series = series
    }
    above.push(piece)
  }
}

export const counts = ({ series }: Mark): boolean => series?.first !== undefined

/** Whether two marks are written alike, or each counts its place in the same way. */
export function interchangeable(before: Mark, after: Mark | undefined): boolean {
  return before.written === after?.written || (counts(before) && before.series!.first === after?.series?.first)
}

/** Follows two drafts from the top. A number may shift only once a piece that it counts has come or gone above it. */
export class Renumbering {
  readonly #shifted = new Set<string>()

  cameOrWent(marks: Mark[]): void {
    for (const { series } of marks) if (series) this.#shifted.add(series.form)
  }

  /** For each of a piece's marks, whether it still says what it did. */
  unchanged(before: Mark[], after: Mark[]): boolean[] {
    const verdicts = before.map((mark, index) => {
      const other = after[index]
      return mark.written === other?.written || (interchangeable(mark, other) && this.#explains(mark.series))
    })
    if (before.length !== after.length || before.some(({ form }, index) => form !== after[index]!.form))
      this.cameOrWent([...before, ...after])
    return verdicts
  }

  #explains(series: Series | undefined): boolean {
    return series !== undefined && (this.#shifted.has(series.form) || this.#explains(series.outer))
  }
}
