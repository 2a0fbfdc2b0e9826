/** Finds the phases of a divided plan again in another text of it. */
import { plainTitle } from '../markdown/blocks.ts'
import { labelOf, withoutLabel } from '../markdown/labels.ts'
import { outline, type OutlinePhase } from '../markdown/outline.ts'
import { readPlan } from '../markdown/reading.ts'
import { phaseTexts } from '../markdown/spans.ts'
import { gistOf } from '../markdown/unticked.ts'
import type { Division } from './division.ts'

/** A stretch is one heading's part of a plan. */
export interface Stretch extends OutlinePhase {
  lastLine: number
  text: string
  gist: string
  /** This is the title without its number and ticks. */
  name: string
  /** The plan's outline has this heading as a phase, and so has read its check. */
  outlined: boolean
  isLeftOut?: boolean
}

export interface Successor extends Stretch {
  /** The origin is the same phase in the earlier text. It is absent if the phase is new. */
  origin?: Stretch
}

/** Executors and their users keep such sections up to date as the work goes on. */
const PROGRESS_LOG =
  /^\P{L}*(?:(?:progress|work|change|execution|session) ?(?:log|notes)|progress|(?:current )?status|log|history|(?:执行|工作|变更)?(?:进度|进展|日志|记录|状态)+)\P{L}*$/iu

type Start = OutlinePhase & Pick<Stretch, 'outlined' | 'isLeftOut'>

function stretchesAt(plan: string, starts: Start[]): Stretch[] {
  const startAt = new Map(starts.map(start => [start.line, start]))
  return phaseTexts(plan, [...startAt.keys()]).map(span => {
    const start = startAt.get(span.line)!
    return { ...start, ...span, gist: gistOf(span.text), name: withoutLabel(gistOf(start.title).trim()) }
  })
}

function outlined(plan: string, byHand: { line: number }[] = []): Start[] {
  const starts = byHand.map(({ line }) => line)
  return outline(plan, starts).phases.map(phase => ({ ...phase, outlined: true }))
}

/** Returns every phase of a division, those left out too, in the plan's order. */
export function stretchesOf(plan: string, { phases, skipped }: Division): Stretch[] {
  const headings = [...phases.flat(), ...skipped]
  const leftOut = new Set(skipped.map(({ line }) => line))
  const found = new Map(outlined(plan, headings).map(start => [start.line, start]))
  return stretchesAt(
    plan,
    headings.map(({ title, line }) => ({
      outlined: false,
      ...found.get(line),
      title,
      line,
      isLeftOut: leftOut.has(line),
    })),
  )
}

/** Gives each line a key, made of its words and of how many lines above it have the same words. */
function lineKeys(lines: string[]): string[] {
  const counts = new Map<string, number>()
  return lines.map(line => {
    const gist = gistOf(line)
    counts.set(gist, (counts.get(gist) ?? 0) + 1)
    return `${counts.get(gist)} ${gist}`
  })
}

/**
 * Finds where phases may start in `text`, whatever its outline says: on a line that started one in `plan`, and at a new
 * heading of the same level.
 */
function familiarStarts(plan: string, before: Stretch[], text: string): { kept: Start[]; added: Start[] } {
  const [earlier, later] = [readPlan(plan), readPlan(text)]
  const [earlierKeys, laterKeys] = [lineKeys(earlier.lines), lineKeys(later.lines)]
  const lineWith = new Map(laterKeys.map((key, index) => [key, index + 1]))
  const kept = before.flatMap(({ title, line }) => {
    const now = lineWith.get(earlierKeys[line - 1]!)
    return now === undefined ? [] : [{ title, line: now, outlined: false }]
  })

  const lines = new Set(before.map(({ line }) => line))
  const levels = new Set(
    earlier.blocks.filter(({ kind, start }) => kind === 'heading' && lines.has(start + 1)).map(({ depth }) => depth),
  )
  const known = new Set(earlierKeys)
  const added = later.blocks
    .filter(({ kind, depth, start }) => kind === 'heading' && levels.has(depth) && !known.has(laterKeys[start]!))
    .map(({ text: title, start }) => ({ title: plainTitle(title), line: start + 1, outlined: false }))
  return { kept, added }
}

const bodyOf = ({ gist }: Stretch): string => gist.split('\n').slice(1).join('\n')

/** A number alone is too weak a sign to keep a phase out of the run. */
function numberOf({ title, isLeftOut }: Stretch): string | undefined {
  const label = isLeftOut ? undefined : labelOf(title)
  return label && `${label.word} ${label.number}`
}

/** These keys pair phases up, from the surest sign to the least sure. An empty key matches nothing. */
const LIKENESSES: ((stretch: Stretch) => string | undefined)[] = [
  ({ gist }) => gist,
  stretch => `${stretch.name}\n${bodyOf(stretch)}`,
  ({ name }) => name,
  bodyOf,
  numberOf,
]

function paired(before: Stretch[], after: Stretch[]): Successor[] {
  const origins = new Map<Stretch, Stretch>()
  for (const keyOf of LIKENESSES) {
    const taken = new Set(origins.values())
    const unmatched = before.filter(stretch => !taken.has(stretch))
    const waiting = Map.groupBy(unmatched.toReversed(), keyOf)
    for (const stretch of after.filter(other => !origins.has(other))) {
      const key = keyOf(stretch)
      const origin = key ? waiting.get(key)?.pop() : undefined
      if (origin) origins.set(stretch, origin)
    }
  }
  return after.map(stretch => ({ ...stretch, origin: origins.get(stretch) }))
}

/** Returns the text that stands outside every phase, such as rules for all of them. A log of progress is left out. */
export function surroundingsIn(text: string, stretches: Stretch[]): string {
  const { lines, blocks } = readPlan(text)
  const isOwn = lines.map(() => true)
  for (const { line, lastLine } of stretches) isOwn.fill(false, line - 1, lastLine)
  const headings = blocks.filter(({ kind }) => kind === 'heading')
  for (const [index, { text: title, start, depth }] of headings.entries()) {
    if (index === 0 || !PROGRESS_LOG.test(plainTitle(title))) continue
    isOwn.fill(false, start, headings.find((next, at) => at > index && next.depth <= depth)?.start)
  }
  return gistOf(lines.filter((_, index) => isOwn[index]).join('\n'))
}

/** Returns the phases of `text`, in its order. `before` are those of `plan`. */
export function successorsIn(text: string, plan: string, before: Stretch[]): Successor[] {
  const { kept, added } = familiarStarts(plan, before, text)
  const familiar = [...added, ...kept]
  const found = outlined(text)
  const lines = new Set(found.map(({ line }) => line))
  const isFound = ({ line }: Start): boolean => lines.has(line)
  const holdsAll = ({ line, lastLine }: Stretch): boolean => line < found[0]!.line && found.at(-1)!.line <= lastLine
  // When only one phase is left, the outline takes the steps inside it for the phases.
  if (found.length > 0 && !familiar.some(isFound) && stretchesAt(text, familiar).some(holdsAll))
    return paired(before, stretchesAt(text, familiar))
  return paired(before, stretchesAt(text, [...familiar, ...(kept.every(isFound) ? found : outlined(text, kept))]))
}
