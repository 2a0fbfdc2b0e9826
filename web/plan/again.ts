/** Running a plan again starts from the choices of the run before. */
import type { AgainOffer } from '../../host/contract.ts'
import { type Division, sittingKey } from './division.ts'
import { arrange, type Arrangement, type Phasing } from './phasing.ts'

function divisionBefore({ planDigest, before }: AgainOffer): Division {
  const { sessions, skipped, starts, checks, pauseAfter } = before
  const bySession = <T>(valueAt: (position: number) => T) =>
    Object.fromEntries(sessions.map((lines, position) => [sittingKey(lines), valueAt(position)]))
  return {
    plan: planDigest,
    starts,
    ticks: Object.fromEntries([...skipped.map(line => [line, false]), ...sessions.flat().map(line => [line, true])]),
    joins: Object.fromEntries(sessions.flatMap(lines => lines.slice(1).map(line => [line, true]))),
    checks: bySession(position => checks?.[position] ?? ''),
    pauses: bySession(position => pauseAfter?.includes(position) ?? false),
  }
}

export function arrangeAgain(offer: AgainOffer, changes: Phasing): Arrangement {
  const { sessions, checks, strongerModel, tokenLimit } = offer.before
  const phased = sessions.length > 0
  const check = phased ? undefined : checks?.[0]
  const division = changes.division?.plan === offer.planDigest ? changes.division : divisionBefore(offer)
  const before = { phased, checked: check !== undefined, check, strongerModel, tokenLimit: tokenLimit?.toString() }
  return arrange(offer, { ...before, ...changes }, division)
}

/** The position, in the run before, of the first phase that runs again. It is -1 if none does. */
export function firstRepeated({ found, before }: AgainOffer, { phased, sittings }: Arrangement): number {
  if (!phased || before.sessions.length === 0) return 0
  const ticked = new Set(sittings.flatMap(({ places }) => places.map(place => found[place]?.line)))
  return before.sessions.findIndex(lines => lines.some(line => ticked.has(line)))
}
