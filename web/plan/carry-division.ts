/** The user's choices for a plan's phases outlast an edit and a new draft. Each follows its phase's title. */
import type { PhaseOffer } from '../../host/contract.ts'
import { type Division, sittingKey } from './division.ts'

type Titles = NonNullable<Division['titles']>

const linesWith = (titles: Titles, title: string | undefined) =>
  Object.entries(titles).flatMap(([line, other]) => (other === title ? Number(line) : []))

function carried(kept: Division, plan: string, titles: Titles): Division {
  const before = kept.titles ?? {}
  const lost = new Set<string>()

  /** Phases that share a title are told apart by their order, while there are as many of them. */
  function moved(line: number): number[] {
    const title = before[line]
    if (title === undefined) return []
    const [was, is] = [linesWith(before, title), linesWith(titles, title)]
    if (was.length === is.length) return [is[was.indexOf(line)]!]
    lost.add(title)
    return []
  }

  function movedAll<T>(choices: Record<string, T> = {}): Record<string, T> {
    const entries = Object.entries(choices).flatMap(([key, choice]) => {
      const lines = key.split('+').map(Number)
      const now = lines.flatMap(moved)
      return now.length === lines.length ? [[sittingKey(now), choice] as const] : []
    })
    return Object.fromEntries(entries)
  }

  const choices = {
    starts: kept.starts?.flatMap(moved).toSorted((a, b) => a - b),
    ticks: movedAll(kept.ticks),
    joins: movedAll(kept.joins),
    checks: movedAll(kept.checks),
    pauses: movedAll(kept.pauses),
  }
  return { plan, titles, checkForAll: kept.checkForAll, ...choices, lost: [...lost] }
}

/** The division of the text that `offer` is for. */
export function divisionOf(
  plan: string,
  kept: Division | undefined,
  offer: Pick<PhaseOffer, 'found' | 'headings'>,
): Division {
  const headings = [...offer.found, ...(offer.headings ?? [])]
  const titles = Object.fromEntries(headings.map(({ line, title }) => [line, title]))
  return kept && kept.plan !== plan ? carried(kept, plan, titles) : { ...kept, plan, titles, lost: undefined }
}
