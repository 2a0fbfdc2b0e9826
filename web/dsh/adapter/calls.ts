/** How the page reaches the host half. */
import { CHANNEL } from '../../../host/contract.ts'
import type { ClientContext } from '../port.ts'

interface Connection {
  rpc: {
    call(
      channel: string,
      endpoint: string,
      payload: unknown,
      signal?: AbortSignal,
    ): Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string } }>
  }
}

interface Remote {
  openRemoteStream(endpoint: string, payload: unknown, signal: AbortSignal): AsyncIterable<unknown>
}

export async function callHost(ctx: ClientContext, endpoint: string, payload: unknown, signal?: AbortSignal) {
  const result = await (ctx.get('connection') as Connection).rpc.call('/api', `${CHANNEL}/${endpoint}`, payload, signal)
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

export async function watchOnSocket(ctx: ClientContext, payload: unknown, signal: AbortSignal) {
  const replies = (ctx.get('remote') as Remote).openRemoteStream(`${CHANNEL}/watch`, { args: { payload } }, signal)
  for await (const reply of replies) return reply
  throw new Error('The stream ended with no reply.')
}
