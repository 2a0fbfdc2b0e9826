import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { RequestOf, ResultOf } from '../../host/contract.ts'
import { noteFits } from '../plan/notes.ts'
import { sessionKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useDebounced } from './useDebounced.ts'

const TYPING_PAUSE_MS = 150

export interface Previewed<T> {
  query: UseQueryResult<unknown>
  /** Absent after a failure. */
  preview: T | undefined
  /** A newer one is on its way. */
  stale: boolean
}

/**
 * A message that the user is about to send, with what they have `typed` for it and the `checks` in its request.
 * It follows their typing, and does not change under their eyes while a run goes on.
 */
export function usePreview<E extends 'preview' | 'run.preview' | 'run.reviewPreview', Typed extends string | undefined>(
  sessionId: string,
  endpoint: E,
  typed: Typed,
  requestWith: (text: Typed) => RequestOf<E>,
  checks: string[] = [],
): Previewed<ResultOf<E>> {
  const call = useCall()
  const text = useDebounced(typed, TYPING_PAUSE_MS)
  const commands = checks.join('\n')
  const typingCheck = useDebounced(commands, TYPING_PAUSE_MS) !== commands
  const request = requestWith(text)
  const query = useQuery({
    queryKey: [...sessionKey(sessionId), endpoint, request],
    queryFn: ({ signal }) => call(endpoint, request, signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled: noteFits(text ?? '') && !typingCheck,
  })
  const stale = query.isFetching || query.isPlaceholderData || text !== typed
  return { query, preview: query.isError ? undefined : query.data, stale }
}
