import type { Entry } from '../port.ts'

export interface ProviderError {
  message: string
  code?: string
  providerRetryAfterMs?: number
}

export const MALFORMED = 'MALFORMED_RESPONSE'

/** DeepSeek closes the stream of a request that has waited in its queue for ten minutes. */
const CLOSED = 'STREAM_CLOSED'

/** DSH itself retries these for a few seconds, but for a closed stream. A bad key and an empty balance have others. */
const PASSING = ['RATE_LIMIT', 'SERVER', 'TIMEOUT', 'TRANSPORT', 'EMPTY_RESPONSE', CLOSED]

/** With these the provider had taken the request, and may charge for it. */
export const AFTER_ACCEPTANCE = [MALFORMED, CLOSED, 'TIMEOUT']

export function readError(error?: ProviderError): Pick<Extract<Entry, { type: 'turn-end' }>, 'error' | 'outage'> {
  const mayPass = PASSING.includes(error?.code ?? '')
  return { error: error?.message, ...(mayPass && { outage: { retryAfterMs: error!.providerRetryAfterMs } }) }
}
