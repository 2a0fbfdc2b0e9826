import type { Entry } from '../port.ts'

export interface ProviderError {
  message: string
  code?: string
  providerRetryAfterMs?: number
}

/** The codes that DSH itself retries for a few seconds. A bad key and an empty balance have others. */
const PASSING = ['RATE_LIMIT', 'SERVER', 'TIMEOUT', 'TRANSPORT', 'EMPTY_RESPONSE']

export function readError(error?: ProviderError): Pick<Extract<Entry, { type: 'turn-end' }>, 'error' | 'outage'> {
  const mayPass = PASSING.includes(error?.code ?? '')
  return { error: error?.message, ...(mayPass && { outage: { retryAfterMs: error!.providerRetryAfterMs } }) }
}
