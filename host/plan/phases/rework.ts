/**
 * This file describes a plan that is changed in mid-run: which phases it then has, and what becomes of their checks and
 * pauses.
 */
import { type DraftPhase, merged, type PhaseWish } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import { normalized } from '../markdown/blocks.ts'
import { requireDivision, type Division } from './division.ts'
import { safeguardsOf } from './safeguards.ts'
import { type Stretch, stretchesOf, type Successor, successorsIn } from './succession.ts'

/** An edition is all of a run that an edit can change. */
export interface Edition {
  plan: string
  division: Division
  checks?: string[]
  pauseAfter?: number[]
}

interface Row extends DraftPhase {
  stretches: Successor[]
  /** This is the phase's position in the edition before. It is absent if the phase is new or was left out. */
  position?: number
}

export interface Rework {
  edition: Edition
  /** This many of the edition's phases have started. */
  started: number
  text: string
  /** The rows are in the text's order. */
  rows: Row[]
  /** These are the parts of started phases that the text has changed or dropped, as they ran. */
  disturbed: Stretch[]
}

const commandOf = (stretches: Stretch[]): string => merged(stretches).check ?? ''

/** A check follows the plan's own command, unless the user has chosen another. */
function checkFor(chosen: string, before: Stretch[], after: Stretch[]): string {
  const isRead = after.every(({ outlined }) => outlined)
  return isRead && chosen === commandOf(before) ? commandOf(after) : chosen
}

/**
 * A phase's id is made from the name that it had before, so that what the user chose for it outlasts a new title or
 * place.
 */
function idsOf(before: Stretch[], after: Successor[]): Map<Stretch, string> {
  const counts = new Map<string, number>()
  const ids = new Map<Stretch, string>()
  for (const stretch of [...before, ...after.filter(({ origin }) => !origin)]) {
    counts.set(stretch.name, (counts.get(stretch.name) ?? 0) + 1)
    ids.set(stretch, `${counts.get(stretch.name)} ${stretch.name}`)
  }
  return ids
}

/** Headings that shared a session still do, unless another phase that runs has come between them. */
function grouped(
  after: Successor[],
  positionOf: (stretch: Successor) => number | undefined,
  started: number,
): Successor[][] {
  const groups: Successor[][] = []
  const open = new Map<number, Successor[]>()
  let previous: number | undefined
  for (const stretch of after) {
    const position = positionOf(stretch)
    const goesOn = position !== undefined && (position === previous || position < started)
    const group = (goesOn && open.get(position)) || []
    if (group.push(stretch) === 1) groups.push(group)
    if (position !== undefined) open.set(position, group)
    const isLeftOut = position === undefined && stretch.origin !== undefined
    if (!isLeftOut) previous = position
  }
  return groups
}

/** Tells whether the plan put a phase off, and no longer does. */
const isTakenUp = ({ origin, deferred, done }: Successor): boolean => origin?.deferred === true && !deferred && !done

/** The first `tried` phases have had an executor, whose ticks say nothing of what is still to run. */
export function rework(edition: Edition, started: number, typed: string, tried: number = started): Rework {
  const { plan, division, checks, pauseAfter } = edition
  const text = normalized(typed)
  const before = stretchesOf(plan, division)
  const after = successorsIn(text, plan, before)
  const positions = new Map(division.phases.flatMap((group, position) => group.map(({ line }) => [line, position])))
  const positionOf = ({ origin }: Successor): number | undefined => origin && positions.get(origin.line)
  const formerly = Map.groupBy(before, ({ line }) => positions.get(line))
  const ids = idsOf(before, after)
  const groups = grouped(after, positionOf, started)
  const lastGroups = new Map(groups.map(group => [positionOf(group[0]!), group]))

  const rows = groups.map((stretches): Row => {
    const first = stretches[0]!
    const position = positionOf(first)
    const row = {
      id: ids.get(first.origin ?? first)!,
      title: stretches.map(({ title }) => title).join(' + '),
      line: first.line,
      isNew: !first.origin,
      started: position !== undefined && position < started,
      leftOff: merged(stretches).leftOff,
      stretches,
      position,
    }
    const asksAnew = stretches.some(({ approval, origin }) => approval && !origin?.approval)
    const proposed = { check: commandOf(stretches), pause: asksAnew }
    const isOpen = first.outlined && !first.done && !first.deferred
    if (position === undefined) return { ...row, ...proposed, included: row.isNew ? isOpen : isTakenUp(first) }
    const chosen = { check: checks?.[position] ?? '', pause: pauseAfter?.includes(position) ?? false }
    if (row.started) return { ...row, ...chosen, included: true }
    // When a session is split, its check and its pause go to the last part, which completes the work that they were
    // for.
    if (lastGroups.get(position) !== stretches) return { ...row, ...proposed, included: true }
    const check = checkFor(chosen.check, formerly.get(position)!, stretches)
    const isPutOff = stretches.every(({ deferred, origin }) => deferred && !origin?.deferred)
    const isTickedOff = position >= tried && stretches.every(({ done, origin }) => done && !origin?.done)
    return { ...row, check, pause: chosen.pause || asksAnew, included: !isPutOff && !isTickedOff }
  })

  const intact = new Set(after.filter(({ gist, origin }) => gist === origin?.gist).map(({ origin }) => origin))
  const disturbed = before.filter(stretch => (positions.get(stretch.line) ?? started) < started && !intact.has(stretch))
  return { edition, started, text, rows, disturbed }
}

/**
 * Returns the text with every started phase as it ran. A phase that is gone is put back before the phase that came
 * next.
 */
export function restored({ text, rows, disturbed }: Rework): string {
  const lines = text.split('\n')
  const stretches = rows.flatMap(row => row.stretches.map(stretch => ({ ...stretch, started: row.started })))
  const patches = disturbed.map(ran => {
    const now = stretches.find(({ origin }) => origin === ran)
    if (now) return { from: now.line - 1, count: now.lastLine - now.line + 1, lines: [ran.text] }
    const gap = ran.text.startsWith('|') ? [] : ['']
    const next = stretches.find(({ origin, started }) => (origin ? origin.line > ran.line : !started))
    if (next) return { from: next.line - 1, count: 0, lines: [ran.text, ...gap] }
    return { from: stretches.at(-1)?.lastLine ?? lines.length, count: 0, lines: [...gap, ran.text] }
  })
  // The patches are applied from the end, so that none moves the place of another.
  const ordered = patches.toSorted((a, b) => a.from - b.from || a.count - b.count).toReversed()
  for (const patch of ordered) lines.splice(patch.from, patch.count, ...patch.lines)
  return lines.join('\n')
}

function leftOut(
  { title, line, origin, outlined, done, deferred }: Successor,
  { skipped }: Division,
): Division['skipped'] {
  const before = origin && skipped.find(other => other.line === origin.line)
  if (before) return [{ title, line, why: before.why === 'deferred' && !deferred ? undefined : before.why }]
  if (origin && !(done && !origin.done)) return [{ title, line }]
  // A new heading that is no phase to the outline or to the user is just a heading.
  if (!outlined) return []
  if (done) return [{ title, line, why: 'done' }]
  return [deferred ? { title, line, why: 'deferred' } : { title, line }]
}

/**
 * Makes the new edition. `wishes` has an entry for each row that has not started, and only its commands can become
 * checks. The first `tried` phases must keep their positions, even if they are waiting again, since their attempts are
 * known by those.
 */
export function editionOf({ edition, text, rows, disturbed }: Rework, wishes: PhaseWish[], tried: number = 0): Edition {
  if (disturbed[0])
    throw new Refusal('started-phase-changed', { detail: disturbed.map(({ title }) => title).join(' · ') })
  const { ran = [], remaining = [] } = Object.groupBy(rows, ({ started }) => (started ? 'ran' : 'remaining'))
  if (remaining.length !== wishes.length || remaining.some(({ id }, index) => id !== wishes[index]!.id))
    throw new Refusal('phase-started')
  const wished = remaining.map((row, index) => ({ ...row, ...wishes[index]! }))
  const sessions = [...ran.toSorted((a, b) => a.position! - b.position!), ...wished.filter(({ included }) => included)]
  const division = {
    phases: sessions.map(({ stretches }) => stretches.map(({ title, line }) => ({ title, line }))),
    skipped: wished
      .filter(({ included }) => !included)
      .flatMap(({ stretches }) => stretches.flatMap(stretch => leftOut(stretch, edition.division))),
  }
  const moved = edition.division.phases.slice(0, tried).find((_, position) => sessions[position]?.position !== position)
  if (moved) throw new Refusal('tried-phase-moved', { detail: moved[0]!.title })
  requireDivision(division)
  const { checks, pauseAfter } = safeguardsOf(
    {
      checks: sessions.map(({ check }) => check),
      pauseAfter: sessions.flatMap(({ pause }, position) => (pause ? [position] : [])),
    },
    sessions.length,
  )
  return { plan: text, division, checks, pauseAfter }
}
