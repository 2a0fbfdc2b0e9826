/** Signs that a plan has work which is in none of its phases. */
import { plainTitle } from './blocks.ts'
import { inDigits } from './labels.ts'
import type { Statement } from './statements.ts'
import { boxOf } from './status.ts'
import type { Entry } from './summaries.ts'
import type { Part } from './tree.ts'

export interface StrayBoxes {
  count: number
  /** Of the first. */
  line: number
  text: string
}

/** A wider jump is a new series, as from Phase 12 to a backlog's 999. */
const WIDEST_GAP = 20

/** "2.3" is place 3 of the series "2.". `name` writes another place of that series. */
function placeOf({ label }: Part, lettered: boolean) {
  if (!label) return undefined
  if (lettered) {
    const place = label.number.toUpperCase().codePointAt(0)! - 64
    return { series: label.word, place, name: (other: number) => String.fromCodePoint(64 + other) }
  }
  const [, whole = '', last] = /^(.*\.|[a-z]?)(\d+)[a-z]?$/.exec(inDigits(label.number)) ?? []
  return last === undefined
    ? undefined
    : { series: label.word + whole, place: Number(last), name: (other: number) => whole + other }
}

/** The numbers that a series skips. A plan may be the rest of a longer one, so before its first only a 1 is missed. */
export function gapsIn(phases: Part[]): string[] {
  const lettered = phases.every(({ label }) => /^[a-h]$/i.test(label?.number ?? ''))
  const places: NonNullable<ReturnType<typeof placeOf>>[] = []
  for (const phase of phases) {
    const before = places.at(-1)
    // One without a number, as when it was started by hand, takes the next.
    const place = placeOf(phase, lettered) ?? (before && { ...before, place: before.place + 1 })
    if (place) places.push(place)
  }
  // "Phase 3.1" and "Phase 3.2" stand for a Phase 3.
  const divided = new Set(places.map(({ series }) => series))
  return [...Map.groupBy(places, ({ series }) => series)].flatMap(([series, members], order) => {
    const numbers = members.map(({ place }) => place).sort((a, b) => a - b)
    const { name } = members[0]!
    return numbers.flatMap((number, index) => {
      const from = (numbers[index - 1] ?? (order === 0 && number === 2 ? 0 : number)) + 1
      const length = number - from > WIDEST_GAP ? 0 : number - from
      const missing = Array.from({ length }, (_, offset) => from + offset).filter(at => !divided.has(`${series}${at}.`))
      return missing.length > 2 ? `${name(missing[0]!)}–${name(missing.at(-1)!)}` : missing.map(name)
    })
  })
}

/** A summary's box stands for a phase, and so is not astray. */
export function strayBoxesIn(outside: Statement[], entries: Entry[]): StrayBoxes | undefined {
  const summary = new Set(entries.map(({ line }) => line))
  const boxes = outside.filter(
    ({ kind, text, line }) => kind !== 'code' && boxOf(text) === 'open' && !summary.has(line),
  )
  const [first] = boxes
  return first && { count: boxes.length, line: first.line, text: plainTitle(first.text.replace(/^\[.\]|^./u, '')) }
}
