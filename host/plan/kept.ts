/** Which plan a session must not lose to compaction. */
import { type Card, type Language, LIMITS } from '../contract.ts'
import type { Entry, PlanEntry } from '../dsh/port.ts'
import { cardsIn, entriesAfter, revisionRunIn } from './plans.ts'

export interface KeptPlan {
  plan: string
  /** Absent if the model did not submit this very text here. */
  submittedAs?: PlanEntry
  title: string
  /** Kept with the plan: without "skip step 3", the plan alone would bring step 3 back. */
  note: string
  language: Language
  /** The executor's own task. Without it, the plan alone would ask for every phase. */
  brief?: string
  /** The user's words as a fresh session's first message quoted them, before the plan and after it. */
  words: { before: string[]; after: string[] }
  /** It runs where it was written, so the user's words are messages of this log. */
  inPlace: boolean
}

export type Received = Extract<Card, { kind: 'received' }>

/** The plan that we last started in this log, until planning begins again, the user releases it or the work is over. */
export function keptPlan(entries: readonly Entry[]): KeptPlan | undefined {
  for (const entry of entries.toReversed()) {
    if (entry.type === 'plan' || (entry.type === 'plan-mode' && entry.active)) return undefined
    const [card] = cardsIn([entry])
    if (card?.kind === 'released') return undefined
    // By kind and not by session id, since a branch inherits its parent's cards.
    if (card?.kind !== 'received' && !(card?.kind === 'started' && card.route !== 'fresh')) continue
    const phase = card.kind === 'received' ? card.phase : undefined
    const endsWithReport = phase !== undefined || (card.kind === 'received' && card.checked)
    const over = endsWithReport
      ? entries.findLast(other => other.type === 'report')?.status === 'done'
      : endOfWork(entriesAfter(entries, entry.seq))
    if (over) return undefined

    const { title, note, language } = card
    const revision = revisionRunIn([entry, ...entriesAfter(entries, entry.seq)])
    const submittedAs =
      card.kind === 'started' && revision === undefined ? entries.findLast(other => other.type === 'plan') : undefined
    const plan = card.kind === 'started' ? (revision ?? submittedAs?.plan) : receivedPlan(entries, card)
    if (plan === undefined) return undefined
    const words = card.kind === 'received' ? receivedWords(entries, card) : { before: [], after: [] }
    return {
      plan,
      submittedAs,
      title,
      note,
      language,
      brief: phase?.brief ?? card.brief,
      words,
      inPlace: card.kind === 'started',
    }
  }
  return undefined
}

export function receivedIn(entries: readonly Entry[]): Received | undefined {
  return cardsIn(entries).find(card => card.kind === 'received')
}

function receivedText(entries: readonly Entry[], { deliveryId }: Received): string | undefined {
  const first = entries.find(entry => entry.type === 'message' && entry.message.deliveryId === deliveryId)
  return first?.type === 'message' ? first.message.text : undefined
}

export function receivedPlan(entries: readonly Entry[], card: Received): string | undefined {
  return receivedText(entries, card)?.slice(...card.planAt)
}

function receivedWords(entries: readonly Entry[], card: Received): KeptPlan['words'] {
  const { planAt, wordsAt = [] } = card
  const text = receivedText(entries, card) ?? ''
  const { before = [], after = [] } = Object.groupBy(wordsAt, ([start]) => (start < planAt[0] ? 'before' : 'after'))
  return { before: before.map(span => text.slice(...span)), after: after.map(span => text.slice(...span)) }
}

/** The end of one turn proves nothing: the executor may only have asked a question. */
export function endOfWork(sinceStart: readonly Entry[]): Entry | undefined {
  let allDone: boolean | undefined
  let turns = 0
  for (const entry of sinceStart) {
    if (entry.type === 'goal-complete') return entry
    if (entry.type === 'todos')
      allDone = entry.todos.length === 0 ? undefined : entry.todos.every(({ status }) => status === 'completed')
    if (entry.type === 'turn-end' && entry.reason === 'completed' && (allDone ?? ++turns >= LIMITS.keptTurns))
      return entry
  }
  return undefined
}
