/** Finds and answers the native review. rc.8 has one provider of questions, so we answer as a browser would. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { createClaim, HANDED_OFF } from '../common/claim.ts'
import type { SharedSession } from '../common/line.ts'
import { PLAN_TOOL } from '../common/log.ts'
import { on } from '../common/services.ts'
import { type Review, REVIEW_WAIT_MS } from '../port.ts'
import { apiOf, type Result } from './api.ts'

interface Question {
  rpcId: string
  id: string
  approveLabel: string
}

export function watchReviews(ctx: Context): (session: SharedSession) => Promise<Review | undefined> {
  const holds = new Map<string, Promise<unknown>>()
  const claim = createClaim(ctx)
  on(ctx, 'tools/post-execute', async ({ name, agent }, _result, next) => {
    if (name === PLAN_TOOL && agent) await Promise.allSettled([holds.get(agent.id)])
    return next()
  })

  return async session => {
    const question = await pendingQuestion(ctx, session)
    if (!question) return undefined
    const respond = async (result: Result<unknown>): Promise<boolean> => {
      const { accepted, reason } = await apiOf(ctx).respond({ type: 'client-response', rpcId: question.rpcId, result })
      if (!accepted && reason !== 'not-pending') throw new Error(`DSH refused the answer to the review: ${reason}`)
      return accepted
    }
    const answer = (choice: object): Promise<boolean> =>
      respond({ ok: true, value: { sessionId: session.id, answer: { answers: [{ id: question.id, ...choice }] } } })
    return {
      hold(work) {
        const held = work().finally(() => holds.delete(session.id))
        holds.set(session.id, held)
        return held
      },
      approve: () => answer({ selected: [question.approveLabel] }),
      sendBack: custom => answer({ selected: [], custom }),
      claim: () =>
        claim(session, () => respond({ ok: false, error: { code: 'cancelled', message: HANDED_OFF, details: {} } })),
    }
  }
}

/** The stream replays the questions that are pending, so this also finds a review raised before the plugin loaded. */
async function pendingQuestion(ctx: Context, session: SharedSession): Promise<Question | undefined> {
  const plan = session.openPlan()
  if (!plan) return undefined
  const over = new AbortController()
  const timer = setTimeout(() => over.abort(), REVIEW_WAIT_MS)
  const unwatch = session.watch(() => {
    if (session.openPlan() !== plan) over.abort()
  })
  try {
    for await (const { rpcId, payload } of apiOf(ctx).events.mux({ rpcId: randomUUID(), payload: {} }, over.signal)) {
      const asked =
        payload.type === 'question/requested' && payload.sessionId === session.id ? payload.questions?.[0] : undefined
      if (asked?.intent?.kind === 'plan-review' && asked.detail === plan.plan && !over.signal.aborted) {
        return { rpcId, id: asked.id, approveLabel: asked.intent.approve }
      }
    }
    return undefined
  } finally {
    clearTimeout(timer)
    unwatch()
  }
}
