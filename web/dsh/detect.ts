import type { ClientContext, WebAdapter, WebPort } from './port.ts'
import { rc8 } from './rc8/adapter.ts'
import { v02 } from './v02/adapter.ts'

const ADAPTERS: WebAdapter[] = [rc8, v02]

/**
 * Calls `start` with the port of whichever host line this is, and never on an unknown one.
 * DSH refuses to boot while a plugin waits for a service or has thrown, so the waiting happens in child scopes.
 */
export function withPort(ctx: ClientContext, start: (port: WebPort, scope: ClientContext) => void) {
  for (const adapter of ADAPTERS) {
    ctx.inject(adapter.services, scope => {
      if (adapter.recognizes(scope)) start(adapter.createPort(scope), scope)
    })
  }
}
