import { useMemo } from 'react'
import type { Endpoint, Reply, RequestOf, ResultOf } from '../../host/contract.ts'
import type { HostServices } from '../dsh/port.ts'
import { failAs, ProblemError } from '../failure.ts'
import { useHost } from './useHost.ts'

/** Asks the host half. Every failure is thrown as a `ProblemError`. */
export type Call = <E extends Endpoint>(
  endpoint: E,
  request: RequestOf<E>,
  signal?: AbortSignal,
) => Promise<ResultOf<E>>

export function createCall(host: Pick<HostServices, 'call'>): Call {
  return async (endpoint, request, signal) => {
    const reply = (await host.call(endpoint, request, signal).catch(failAs('unreachable'))) as Reply<never>
    if (!reply.ok) throw new ProblemError(reply.failure)
    return reply.value
  }
}

export function useCall() {
  const host = useHost()
  return useMemo(() => createCall(host), [host])
}
