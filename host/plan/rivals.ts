/** A submitted plan that has not run, and the answers and files that come after it. The user chooses which one runs. */
import type { Entry, PlanEntry } from '../dsh/port.ts'
import { unsubmittedAnswer } from './answer.ts'
import { cardsIn, entriesAfter, type Plan, planOf, startedIn } from './plans.ts'
import { begunHere } from './proof.ts'

/** The last submitted plan and the plans offered since, oldest first. Empty once any of them has run. */
export function contenders(sessionId: string, entries: readonly Entry[]): Plan[] {
  const submitted = entries.findLast(entry => entry.type === 'plan' && entry.origin.kind === 'review')
  if (!submitted) return []
  const since = entriesAfter(entries, submitted.seq - 1)
  const plans = since.filter(entry => entry.type === 'plan').map(entry => planOf(sessionId, entry))
  return startedIn(since) || plans.some(plan => begunHere(since, plan)) ? [] : plans
}

/**
 * The plan that the user can choose in place of the latest: the submitted one, or an answer that the log has yet to
 * record.
 */
export function rivalOf(sessionId: string, entries: readonly Entry[]): Plan | undefined {
  const [submitted, ...offered] = contenders(sessionId, entries)
  if (!submitted || offered.length > 0) return submitted
  const answer = unsubmittedAnswer(entries)
  if (!answer) return undefined

  const callId = `answer-${answer.seq}`
  const entry: PlanEntry = {
    type: 'plan',
    seq: answer.seq,
    callId,
    rootCallId: callId,
    plan: answer.text,
    origin: { kind: 'answer' },
    writtenAt: answer.at,
  }
  const { planHash } = planOf(sessionId, entry).review
  // One that was set aside comes back under its old name, and so with its note.
  const named = cardsIn(entriesAfter(entries, submitted.seq))
    .flatMap(card => (card.kind === 'set-aside' ? card.plans : []))
    .find(review => review.planHash === planHash)
  return planOf(sessionId, { ...entry, callId: named?.callId ?? callId })
}
