import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'
import { wrapMethod } from '../runtime/wrap.ts'

/**
 * DSH's `selectModel` also saves the choice as the user's default. Saving the old one back would leave a gap for a
 * crash, and would pin a default that was never saved. So the save is skipped, for calls made inside `work` only.
 */
export function shieldDefaultModel(ctx: Context): <T>(work: () => Promise<T>) => Promise<T> {
  const shielded = new AsyncLocalStorage<true>()
  ctx.inject(['agentDefaultModel'], scope => {
    const prototype: object = Object.getPrototypeOf(scope.get('agentDefaultModel'))
    wrapMethod(scope, prototype, 'saveSelection', proceed => (shielded.getStore() ? Promise.resolve() : proceed()))
  })
  return work => shielded.run(true, work)
}
