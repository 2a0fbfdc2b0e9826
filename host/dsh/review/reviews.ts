/** Finds and answers the native review. */
import type { Context } from '@deepseek-ai/cordis'
import { Refusal } from '../../contract/refusal.ts'
import { type Review, REVIEW_WAIT_MS } from '../port.ts'
import { on } from '../runtime/services.ts'
import type { Agent } from '../runtime/shapes.ts'
import { createClaim, HANDED_OFF, type Planner } from './claim.ts'
import { relay, type Relay } from './relay.ts'

interface Asked extends Relay {
  callId: string
  id: string
  approveLabel: string
  held: Promise<unknown>
}

/** DSH logs a call a moment before it asks. A review that has not come by after this long never will. */
const ASKED_WITHIN_MS = 2000

/** Outlives the plugin, so that switching it off and on does not lose sight of a waiting review. */
const asking = new WeakMap<Agent, Asked | { callId: string; isAnswered?: undefined }>()

export function watchReviews(ctx: Context): (agent: Agent, session: Planner) => Promise<Review | undefined> {
  const claim = createClaim(ctx)
  const waiting = new Set<() => void>()
  on(ctx, 'user-questions/request', (request, next) => {
    const {
      agent,
      questions: [question, ...others],
    } = request
    const intent = question?.intent
    if (!agent || !question || others.length > 0 || intent?.kind !== 'plan-review' || intent.callId === undefined)
      return next()
    const names = { callId: intent.callId, id: question.id, approveLabel: intent.approve }
    const outcome = keepInSight(agent, { ...relay(request, next), ...names, held: Promise.resolve() })
    for (const wake of waiting) wake()
    return outcome
  })

  return (agent, session) => {
    const plan = session.openPlan()
    if (!plan) return Promise.resolve(undefined)
    const found = Promise.withResolvers<Review | undefined>()
    const asked = () => (asking.get(agent)?.callId === plan.callId ? asking.get(agent) : undefined)
    const look = (): void => {
      const review = asked()
      if (session.openPlan() !== plan) found.resolve(undefined)
      else if (review?.isAnswered && !review.isAnswered())
        found.resolve(reviewOf(review, dismiss => claim(session, dismiss)))
    }
    const timers = [
      setTimeout(() => asked() ?? found.resolve(OUT_OF_REACH), ASKED_WITHIN_MS),
      setTimeout(() => found.resolve(undefined), REVIEW_WAIT_MS),
    ]
    const unwatch = session.watch(look)
    waiting.add(look)
    look()
    return found.promise.finally(() => {
      for (const timer of timers) clearTimeout(timer)
      unwatch()
      waiting.delete(look)
    })
  }
}

async function keepInSight(agent: Agent, asked: Asked): Promise<unknown> {
  asking.set(agent, asked)
  try {
    return await asked.outcome
  } finally {
    await Promise.allSettled([asked.held])
    // DSH keeps the agent for good. The outcome must go, since an error's stack holds on to our copy of the whole log.
    if (asking.get(agent) === asked) asking.set(agent, { callId: asked.callId })
  }
}

function reviewOf(asked: Asked, claim: (dismiss: () => Promise<boolean>) => Promise<boolean>): Review {
  return {
    hold(work) {
      const held = work()
      asked.held = held
      return held
    },
    approve: async () => asked.answer(() => ({ answers: [{ id: asked.id, selected: [asked.approveLabel] }] })),
    sendBack: async custom => asked.answer(() => ({ answers: [{ id: asked.id, selected: [], custom }] })),
    claim: () => claim(async () => asked.answer(() => Promise.reject(dismissal()))),
  }
}

/** As a browser sends it. DSH knows it by its name and code. */
function dismissal(): Error {
  return Object.assign(new Error(HANDED_OFF), { name: 'UserQuestionError', code: 'ASK_CANCELLED' })
}

const refuse = (): Promise<never> => Promise.reject(new Refusal('review-out-of-reach'))

/** Raised before the plugin loaded, or kept by another plugin. DSH offers no way to answer it but the native card. */
const OUT_OF_REACH: Review = { hold: refuse, approve: refuse, sendBack: refuse, claim: refuse }
