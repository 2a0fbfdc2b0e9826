/** rc.8's `apiProxy`: the service behind the browser's own calls. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Selection } from '../common/shapes.ts'

export type Result<T> =
  | { ok: true; value: T }
  | { ok: false; error: { code: string; message: string; details?: object } }

interface Methods {
  create: [{ sessionId: string; workspaceId?: string; cwd?: string; agentPreset?: string }, { sessionId: string }]
  models: [{ sessionId: string }, { current: Selection }]
  selectModel: [{ sessionId: string } & Selection, unknown]
  rename: [{ sessionId: string; title: string }, unknown]
}

export interface MuxFrame {
  rpcId: string
  payload: {
    type: string
    sessionId?: string
    questions?: { id: string; detail?: string; intent?: { kind: string; approve: string } }[]
  }
}

export interface ApiProxy {
  sessions: {
    [M in keyof Methods]: (request: {
      rpcId: string
      payload: Methods[M][0]
    }) => Promise<{ result: Result<Methods[M][1]> }>
  }
  events: { mux(request: { rpcId: string; payload: object }, signal: AbortSignal): AsyncIterable<MuxFrame> }
  respond(response: {
    type: 'client-response'
    rpcId: string
    result: Result<unknown>
  }): Promise<{ accepted: boolean; reason?: string }>
}

export function apiOf(ctx: Context): ApiProxy {
  return ctx.get('apiProxy') as ApiProxy
}

export async function ask<M extends keyof Methods>(
  ctx: Context,
  method: M,
  payload: Methods[M][0],
): Promise<Result<Methods[M][1]>> {
  return (await apiOf(ctx).sessions[method]({ rpcId: randomUUID(), payload })).result
}

export function valueOf<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}
