/**
 * Our endpoints behind DSH's own fence. This needs only DSH's connection, so an unknown host can still explain itself.
 */
import type { Context } from '@deepseek-ai/cordis'
import * as v from 'valibot'
import { CHANNEL } from '../../contract.ts'
import { serveOnSocket } from './socket.ts'

export type Handle = (endpoint: string, payload: unknown, dropped?: AbortSignal) => Promise<unknown>

interface Connection {
  fetch?: {
    register(route: {
      path: string
      methods: ['POST']
      requestBody: 'buffered'
      fetch(request: Request): Promise<Response>
    }): unknown
  }
}

const envelope = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ type: v.literal('client-request'), rpcId: v.string(), payload: v.optional(v.unknown()) }),
)

/** `onUnreachable` is called on a DSH that lets no plugin register a route. */
export function serve(ctx: Context, endpoints: readonly string[], handle: Handle, onUnreachable: () => void): void {
  ctx.inject(['connection'], scope => {
    const { fetch } = scope.get('connection') as Connection
    if (!fetch) return onUnreachable()
    // DSH also has `rpc.handle`, but that throws for a plugin.
    for (const endpoint of endpoints) {
      fetch.register({
        path: `/api/${CHANNEL}/${endpoint}`,
        methods: ['POST'],
        requestBody: 'buffered',
        fetch: request => answer(request, payload => handle(endpoint, payload, request.signal)),
      })
    }
    serveOnSocket(scope, payload => handle('plans.watch', payload))
  })
}

/** An exact route gets the bare request, so it does for itself what DSH does for a channel. */
async function answer(request: Request, handle: (payload: unknown) => Promise<unknown>): Promise<Response> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    return new Response('content type must be application/json', { status: 415 })
  }
  const parsed = v.safeParse(envelope, await request.text())
  if (!parsed.success) return new Response('body is not a client-request', { status: 400 })
  const { rpcId, payload } = parsed.output
  return Response.json({ type: 'server-response', rpcId, result: { ok: true, value: await handle(payload) } })
}
