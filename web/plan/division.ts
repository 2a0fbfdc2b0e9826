/** How the user has divided a plan among sessions, and what follows each. What they leave alone is as the plan says. */
import { allOf, type FoundPhase, type LeftOff, merged } from '../../host/contract.ts'

/** A phase goes by its line, since its place changes when another is added. */
export interface Division {
  /** The text that it was made for. */
  plan: string
  /** Its headings by their lines, which find the phases again once the text has changed. */
  titles?: Record<number, string>
  /** The phases of an earlier text that had choices, and are not in this one. */
  lost?: string[]
  /** The headings at which the user has started a phase. */
  starts?: number[]
  ticks?: Record<number, boolean>
  /** A joined phase shares the session of the nearest ticked one before it. */
  joins?: Record<number, boolean>
  /** Stands in for every check that the plan gives. */
  checkForAll?: string
  /** These two go by `Sitting.key`. */
  checks?: Record<string, string>
  pauses?: Record<string, boolean>
}

/** What one session carries out: a phase, or several that were joined. */
export interface Sitting {
  key: string
  title: string
  /** Its places in `PhaseOffer.found`. */
  places: number[]
  check: string
  leftOff?: LeftOff[]
  pause: boolean
}

export const isTicked = ({ line, done, deferred }: FoundPhase, { ticks }: Division) =>
  ticks?.[line] ?? !(done || deferred)

export const sittingKey = (lines: number[]) => lines.join('+')

/**
 * In order. None, if no phase is ticked. The check that the user typed for the whole plan gates its end here too, so
 * it stands in for the last phase's.
 */
export function sittingsOf(found: FoundPhase[], division: Division, wholeCheck?: string): Sitting[] {
  const { joins, checkForAll = '', checks, pauses } = division
  const groups: number[][] = []
  found.forEach((phase, place) => {
    if (!isTicked(phase, division)) return
    if (joins?.[phase.line] && groups.length > 0) groups.at(-1)!.push(place)
    else groups.push([place])
  })
  const last = found.findLast(phase => isTicked(phase, division))
  function checkOf(phase: FoundPhase) {
    const planned = (phase === last ? wholeCheck : undefined) ?? phase.check ?? ''
    return checks?.[phase.line] ?? (checkForAll.trim() ? checkForAll : planned)
  }
  return groups.map(places => {
    const phases = places.map(place => found[place]!)
    const key = sittingKey(phases.map(({ line }) => line))
    return {
      key,
      title: phases.map(({ title }) => title).join(' + '),
      places,
      check: checks?.[key] ?? allOf(phases.map(checkOf)),
      leftOff: checkForAll.trim() ? undefined : merged(phases).leftOff,
      pause: pauses?.[key] ?? phases.some(({ line, approval }) => pauses?.[line] ?? approval),
    }
  })
}
