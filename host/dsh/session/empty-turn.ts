import type { Context } from '@deepseek-ai/cordis'
import { Refusal } from '../../contract/refusal.ts'
import { newMessage, OUR_SOURCE } from '../log/messages.ts'
import { on } from '../runtime/services.ts'
import type { Agent } from '../runtime/shapes.ts'

/**
 * DSH compacts a chosen range only inside a turn, and ends a turn without a request if its first step has no message.
 */
export async function inEmptyTurn<T>(
  ctx: Context,
  agent: Agent,
  work: (turnStopped: AbortSignal) => Promise<T>,
): Promise<T> {
  if (agent.status === 'running') throw new Refusal('turn-running')
  const wake = newMessage('Great Plan opened this turn.', OUR_SOURCE)
  const waitingForTurn = new Set(agent.inbox.nextTurn.map(({ id }) => id))
  let outcome: Promise<T> | undefined

  const stopListening = on(ctx, 'agent/pre-step', async (step, next) => {
    if (step.agent !== agent || !step.messages.some(({ id }) => id === wake.id)) return next()
    // The step took the user's queued messages along with ours.
    for (const message of step.messages.filter(({ id }) => id !== wake.id).toReversed()) {
      agent.inbox.prepend(waitingForTurn.has(message.id) ? 'next-turn' : 'next-step', message)
    }
    outcome = work(step.signal)
    await Promise.allSettled([outcome])
    return { kind: 'enter', messages: [] }
  })
  try {
    agent.steer(wake)
    await agent.whenIdle()
  } finally {
    stopListening()
    agent.inbox.remove(wake.id)
  }
  if (!outcome) throw new Refusal('compaction-busy')
  return outcome
}
