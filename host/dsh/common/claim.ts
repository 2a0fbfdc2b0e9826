/**
 * Ends a review whose plan is handed off, so that the planner and the user read it as a hand-off and not as an error.
 */
import type { Context } from '@deepseek-ai/cordis'
import { REVIEW_WAIT_MS } from '../port.ts'
import type { SharedSession } from './line.ts'
import { PLAN_TOOL } from './log.ts'
import { on } from './services.ts'

export const HANDED_OFF =
  'Handed off: the user approved this plan for a new session. Do not carry it out here or submit it again; stay in plan mode.'

/** `dismiss` answers the review, and says whether it came first. */
export type Claim = (session: SharedSession, dismiss: () => Promise<boolean>) => Promise<boolean>

export function createClaim(ctx: Context): Claim {
  const claims = new Map<string, { won: Promise<boolean>; direct: boolean }>()
  const claimOf = async ({
    name,
    agent,
  }: {
    name: string
    agent?: { id: string }
  }): Promise<{ direct: boolean } | undefined> => {
    const claim = name === PLAN_TOOL && agent ? claims.get(agent.id) : undefined
    return claim && (await claim.won) ? claim : undefined
  }
  // On rc.8 a dismissal is a failed call, which the page draws in red.
  on(ctx, 'tools/execute', async (call, next) => {
    const result = await next()
    return result.isError && (await claimOf(call))?.direct ? { isError: false, value: { approved: true } } : result
  })
  on(ctx, 'tools/post-execute', async (call, _result, next) => {
    const decision = await next()
    return (await claimOf(call)) ? { kind: 'accept', content: [{ type: 'text', text: HANDED_OFF }] } : decision
  })

  return async (session, dismiss) => {
    const plan = session.openPlan()
    // A program that submitted the plan would run on with the result, so it is stopped at once.
    const direct = plan?.callId === plan?.rootCallId
    const won = Promise.withResolvers<boolean>()
    const logged = Promise.withResolvers<void>()
    claims.set(session.id, { won: won.promise, direct })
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
