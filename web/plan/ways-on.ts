import type { Run, WayOn } from '../../host/contract.ts'

/** These overrule the executor or give up on it, so they stand with the phases. */
const LAST_RESORTS: WayOn[] = ['mark-done', 'redo', 'end']

/** Divides the host's ways on between the notice at the top, which always has the likeliest, and the phases below. */
export function placeWaysOn({ waysOn }: Run): { atTop: WayOn[]; below: WayOn[] } {
  const atTop = waysOn.filter((way, index) => index === 0 || !LAST_RESORTS.includes(way))
  return { atTop, below: waysOn.filter(way => !atTop.includes(way)) }
}
