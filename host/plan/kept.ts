/** Which plan a session must not lose to compaction. */
import { type Language, readCard } from '../contract.ts'
import type { Entry, PlanEntry } from '../dsh/port.ts'

export interface KeptPlan {
  plan: Pick<PlanEntry, 'plan'> & Partial<PlanEntry>
  title: string
  /** Kept with the plan: without "skip step 3", the plan alone would bring step 3 back. */
  note: string
  language: Language
}

/** The plan that we last started in this session, unless planning has begun again or the user released it. */
export function keptPlan(sessionId: string, entries: readonly Entry[]): KeptPlan | undefined {
  for (const entry of entries.toReversed()) {
    if (entry.type === 'plan' || (entry.type === 'plan-mode' && entry.active)) return undefined
    const card = entry.type === 'card' ? readCard(entry.text) : undefined
    if (card?.kind === 'released') return undefined
    if ((card?.kind !== 'started' && card?.kind !== 'received') || card.sessionId !== sessionId) continue

    const { title, note, language } = card
    const plan = card.kind === 'started' ? entries.findLast(other => other.type === 'plan') : receivedPlan(entries, card)
    return plan && { plan, title, note, language }
  }
  return undefined
}

function receivedPlan(
  entries: readonly Entry[],
  { deliveryId, planAt }: { deliveryId: string, planAt: [number, number] },
): { plan: string } | undefined {
  const first = entries.find(entry => entry.type === 'message' && entry.message.deliveryId === deliveryId)
  return first?.type === 'message' ? { plan: first.message.text.slice(...planAt) } : undefined
}
