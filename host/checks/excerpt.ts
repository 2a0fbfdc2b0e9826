/** Picks from a long output the lines that tell of a failure, and its end. Pure, and linear in the output's length. */
import { type CheckResult, countChars, LIMITS } from '../contract.ts'
import { isForeignFrame, kindOf } from './failure-lines.ts'

/** Stands where something is left out. */
export const GAP = '[…]'

type Excerpt = Pick<CheckResult, 'output' | 'cut' | 'failuresPicked'>

const ROOM = LIMITS.checkOutputChars
const GAP_COST = GAP.length + 1
const LINE_CHARS = 400
/** So many failures get their context. Mending the first ones often mends the rest. */
const EXPLAINED = 8
const CAUSES_EACH = 4
const CAUSE_WITHIN_LINES = 80
const LINES_AFTER = 30
const LINES_BEFORE = 6
const LAST_LINES = 5

function shorten(line: string): string {
  if (line.length <= LINE_CHARS) return line
  const head = line.slice(0, LINE_CHARS / 2).replace(/[\uD800-\uDBFF]$/, '')
  const tail = line.slice(-LINE_CHARS / 2).replace(/^[\uDC00-\uDFFF]/, '')
  return head + GAP + tail
}

/** The lines that are kept so far. With the gaps between them they always fit in `ROOM`. */
class Selection {
  readonly #lines: string[]
  readonly #kept = new Set<number>()
  #size = GAP_COST

  constructor(lines: string[]) {
    this.#lines = lines
  }

  /** Keeps lines in this order, until the next would add more than `share` of the room in all. */
  keep(indices: Iterable<number>, share = 1): void {
    const limit = Math.min(ROOM, this.#size + ROOM * share)
    for (const index of indices) {
      if (this.#kept.has(index)) continue
      const gapsBeside = [index - 1, index + 1].filter(next => next in this.#lines && !this.#kept.has(next)).length
      const cost = countChars(shorten(this.#lines[index]!)) + 1 + (gapsBeside - 1) * GAP_COST
      if (this.#size + cost > limit) return
      this.#size += cost
      this.#kept.add(index)
    }
  }

  toString(): string {
    const indices = [...this.#kept].toSorted((a, b) => a - b)
    const shown = indices.flatMap((index, at) => {
      const line = shorten(this.#lines[index]!)
      return index === (indices[at - 1] ?? -1) + 1 ? line : [GAP, line]
    })
    return [...shown, ...(this.#kept.has(this.#lines.length - 1) ? [] : [GAP])].join('\n')
  }
}

/** Takes one from each list in turn, so that none uses up the room of the others. */
function inTurns(lists: number[][]): number[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length))
  return Array.from({ length: longest }, (_, turn) => lists.flatMap(list => list[turn] ?? [])).flat()
}

/** Up to `count` lines beside this one, nearest first, that end before a line about another test. */
function beside(lines: string[], index: number, step: 1 | -1, count: number): number[] {
  const found: number[] = []
  for (let next = index + step; next in lines && Math.abs(next - index) <= count; next += step) {
    if (['pass', 'failure'].includes(kindOf(lines[next]!))) break
    found.push(next)
  }
  return found
}

function contextOf(lines: string[], index: number): number[] {
  const after = beside(lines, index, 1, LINES_AFTER)
  const before = beside(lines, index, -1, LINES_BEFORE)
  // Most runners explain a failure below its name. A traceback ends in its error, and `go test -v` in the name.
  const isExplainedAbove = kindOf(lines[index]!) === 'cause' || after.length === 0 || /--- FAIL/.test(lines[index]!)
  return (isExplainedAbove ? inTurns([after, before]) : after).filter(next => !isForeignFrame(lines[next]!))
}

function causesOf(lines: string[], failure: number): number[] {
  return beside(lines, failure, 1, CAUSE_WITHIN_LINES)
    .filter(index => kindOf(lines[index]!) === 'cause')
    .slice(0, CAUSES_EACH)
}

/** Tells whether any line names a failure. */
function keepFailures(selection: Selection, lines: string[]): boolean {
  const found = { failure: [] as number[], cause: [] as number[] }
  for (const [index, line] of lines.entries()) {
    const kind = kindOf(line)
    if (kind === 'failure' || kind === 'cause') found[kind].push(index)
  }
  // Many runners name each failure as it happens, and explain it further down under its name again.
  const withCauses = found.failure.slice(0, ROOM).filter(index => causesOf(lines, index).length > 0)
  const explained = (withCauses.length > 0 ? withCauses : found.failure).slice(0, EXPLAINED)
  selection.keep(inTurns(explained.map(index => [index, ...causesOf(lines, index)])), 0.5)
  selection.keep(found.failure, 0.2)
  selection.keep(inTurns(explained.map(index => contextOf(lines, index))))

  // With no failure named, the error that ended the command is more likely among the last.
  const causes = [...found.cause.slice(-EXPLAINED / 2), ...found.cause.slice(0, EXPLAINED / 2)]
  selection.keep(inTurns(causes.map(index => [index, ...contextOf(lines, index)])), 0.5)
  return found.failure.length > 0
}

/** Each stream keeps its end, so that a long log on one does not push the error out of the other. */
export function excerptOf(streams: string[], hasFailed: boolean): Excerpt {
  const texts = streams.filter(Boolean)
  const whole = texts.join('\n')
  if (whole.length <= 2 * ROOM && countChars(whole) <= ROOM) return { output: whole, cut: false }

  const linesOfEach = texts.map(text => text.split('\n'))
  const lines = linesOfEach.flat()
  let end = 0
  const ends = linesOfEach.map(({ length }) => {
    end += length
    return Array.from({ length: Math.min(length, ROOM) }, (_, back) => end - 1 - back)
  })

  const selection = new Selection(lines)
  const untilPass = (indices: number[]): number[] => {
    const pass = indices.findIndex((index, back) => back >= LAST_LINES && kindOf(lines[index]!) === 'pass')
    return pass === -1 ? indices : indices.slice(0, pass)
  }
  for (const indices of ends) selection.keep(untilPass(indices), 0.25 / ends.length)
  const failuresPicked = hasFailed && keepFailures(selection, lines)
  // Tests that passed would only bury those that failed.
  selection.keep(inTurns(failuresPicked ? ends.map(untilPass) : ends))
  return { output: selection.toString(), cut: true, ...(failuresPicked && { failuresPicked }) }
}
