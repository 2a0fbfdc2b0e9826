/**
 * DSH 0.2 numbers a log's events anew when it takes the log over from DSH 0.1. But our records, our cards and the ids in
 * compaction notices name events by number. So the port goes on showing such a log under the numbers that it had. Pure.
 */
import type { LogEvent } from '../runtime/shapes.ts'

/** From the event that DSH numbers `logged` until the next shift, the port counts on from `known`. */
export type Shift = [logged: number, known: number]

export interface Numbering {
  /** The port's number for one of DSH's. */
  known(logged: number): number
  /** DSH's number for one of the port's. */
  logged(known: number): number
}

export const AS_LOGGED: Numbering = { known: seq => seq, logged: seq => seq }

export function numberingOf(shifts: readonly Shift[]): Numbering {
  const convert = (from: 0 | 1, to: 0 | 1) => (seq: number) => {
    const shift = shifts.findLast(candidate => candidate[from] <= seq)
    return shift ? shift[to] + (seq - shift[from]) : seq
  }
  return { known: convert(0, 1), logged: convert(1, 0) }
}

type Stamp = Pick<LogEvent, 'type' | 'seq' | 'time'>

/** DSH also renames the calls inside a code run. */
const stampOf = ({ type, time }: Stamp): string => `${type.replace('tool/code-', 'tool/ptc-')} ${time}`

/** An event that DSH inserted, such as a system prompt, gets a number between those of its neighbours. */
const BETWEEN = 2 ** -10

/** `end` is DSH's number for the first event that follows all the older ones. */
export function shiftsBetween(older: readonly Stamp[], events: readonly Stamp[]): { shifts: Shift[]; end: number } {
  const byStamp = Map.groupBy(older, stampOf)
  const numbers: number[] = []
  let end = 0
  for (const event of events) {
    const previous = numbers.at(-1) ?? -1
    const same = byStamp.get(stampOf(event))?.find(({ seq }) => seq > previous)
    numbers.push(same?.seq ?? previous + BETWEEN)
    if (same) end = numbers.length
  }
  const shifts = numbers
    .slice(0, end)
    .flatMap((known, logged): Shift[] => (known === (numbers[logged - 1] ?? -1) + 1 ? [] : [[logged, known]]))
  return { shifts, end }
}
