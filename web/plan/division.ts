/** How the user has divided a plan among sessions. Numbers are places in `PhaseOffer.found`. */
export interface Division {
  /** The text that it was made for. */
  plan: string
  skipped: number[]
  /** Each shares the session of the nearest ticked phase before it. */
  joined: number[]
}

/** A division of another text does not carry over, since its phases may differ. */
export function divisionOf(plan: string, chosen: Division | undefined): Division {
  return chosen?.plan === plan ? chosen : { plan, skipped: [], joined: [] }
}

/** One group for each session, in order. */
export function groupsOf(count: number, { skipped, joined }: Division): number[][] {
  const groups: number[][] = []
  for (let index = 0; index < count; index++) {
    if (skipped.includes(index)) continue
    if (joined.includes(index) && groups.length > 0) groups.at(-1)!.push(index)
    else groups.push([index])
  }
  return groups
}
