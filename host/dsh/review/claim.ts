/**
 * Ends a review whose plan is handed off, so that the planner and the user read it as a hand-off and not as an error.
 */
import type { Context } from '@deepseek-ai/cordis'
import { PLAN_TOOL } from '../log/reader.ts'
import { type PlanEntry, REVIEW_WAIT_MS, type Session } from '../port.ts'
import { on } from '../runtime/services.ts'

export const HANDED_OFF =
  'Handed off: the user approved this plan for a new session. Do not carry it out here or submit it again; stay in plan mode.'

/** What answering a review needs of its session. */
export interface Planner extends Pick<Session, 'id' | 'watch' | 'stop'> {
  /** The latest plan, while its review has no verdict and its turn still runs. */
  openPlan(): PlanEntry | undefined
}

/** `dismiss` answers the review, and says whether it came first. */
export type Claim = (session: Planner, dismiss: () => Promise<boolean>) => Promise<boolean>

export function createClaim(ctx: Context): Claim {
  const claims = new Map<string, Promise<boolean>>()
  on(ctx, 'tools/post-execute', async ({ name, agent }, _result, next) => {
    const decision = await next()
    const claimed = name === PLAN_TOOL && agent && (await claims.get(agent.id))
    return claimed ? { kind: 'accept', content: [{ type: 'text', text: HANDED_OFF }] } : decision
  })

  return async (session, dismiss) => {
    const plan = session.openPlan()
    // A program that submitted the plan would run on with the result, so it is stopped at once.
    const direct = plan?.callId === plan?.rootCallId
    const won = Promise.withResolvers<boolean>()
    const logged = Promise.withResolvers<void>()
    claims.set(session.id, won.promise)
    let stop: (() => void) | undefined
    // Stopped earlier, DSH would log "aborted" in place of our result. Any later, a queued message could start a turn.
    const look = (): void => {
      if (session.openPlan() === plan) return
      stop?.()
      logged.resolve()
    }
    const unwatch = session.watch(look)
    const timer = setTimeout(logged.resolve, REVIEW_WAIT_MS)
    try {
      // Answer first: stopping first could kill an execution that the native Approve had just begun.
      if (!(await dismiss())) return false
      stop = () => {
        stop = undefined
        session.stop()
      }
      won.resolve(true)
      if (!direct) stop()
      await logged.promise
      stop?.()
      return true
    } finally {
      won.resolve(false)
      claims.delete(session.id)
      clearTimeout(timer)
      unwatch()
    }
  }
}
