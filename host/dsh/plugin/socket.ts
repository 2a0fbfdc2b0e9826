/**
 * Offers `plans.watch` on DSH's WebSocket too, since it is held. Over HTTP that would take one of a browser's
 * six connections, of which DSH itself keeps one for each tab.
 */
import type { Context } from '@deepseek-ai/cordis'
import { CHANNEL } from '../../contract.ts'

const SERVICE = 'greatPlanSocket'
/** Where `@Remote({ mode: 'stream' })` leaves its mark. */
const MARKS = '@deepseek-ai/dsh-typert-protocol/remote-methods'

export function serveOnSocket(ctx: Context, watch: (payload: unknown) => Promise<unknown>): void {
  class Socket {
    readonly typertRemote = { service: this, serviceKey: SERVICE, namespace: CHANNEL }

    /** DSH takes the name of the request's field from this parameter. */
    async *watch(payload: unknown): AsyncGenerator {
      yield await watch(payload)
    }
  }
  const methods = [{ method: 'watch', mode: 'stream', invocation: { kind: 'direct' } }]
  Object.defineProperty(Socket.prototype, MARKS, { value: { version: 1, methods } })
  ctx.provide(SERVICE, new Socket())
}
