import { keepPreviousData, queryOptions, type QueryClient } from '@tanstack/react-query'
import type { RequestOf } from '../../host/contract.ts'
import type { Call } from './useCall.ts'

// Nothing is kept once its view closes (`gcTime: 0`), so that the user decides on what is true now.

export const sessionKey = (sessionId: string) => ['session', sessionId] as const
const statusKey = (sessionId: string) => [...sessionKey(sessionId), 'status']

export function refreshSession(queryClient: QueryClient, sessionId: string) {
  return queryClient.invalidateQueries({ queryKey: sessionKey(sessionId) })
}

export function refreshStatus(queryClient: QueryClient, sessionId: string) {
  return queryClient.invalidateQueries({ queryKey: statusKey(sessionId) })
}

/** Many components read it, and `useLiveStatus` alone decides when to ask again. */
export const statusQuery = (call: Call, sessionId: string) => queryOptions({
  queryKey: statusKey(sessionId),
  queryFn: () => call('status', { sessionId }),
  staleTime: Infinity,
  retryOnMount: false,
  gcTime: 0,
})

export const dialogQuery = (call: Call, sessionId: string) => queryOptions({
  queryKey: [...sessionKey(sessionId), 'dialog'],
  queryFn: () => call('dialog', { sessionId }),
  gcTime: 0,
})

export const estimateQuery = (call: Call, request: RequestOf<'estimate'>) => queryOptions({
  queryKey: [...sessionKey(request.review.sessionId), 'estimate', request],
  queryFn: () => call('estimate', request),
  placeholderData: keepPreviousData,
  gcTime: 0,
})

export const previewQuery = (call: Call, request: RequestOf<'preview'>) => queryOptions({
  queryKey: [...sessionKey(request.review.sessionId), 'preview', request],
  queryFn: ({ signal }) => call('preview', request, signal),
  placeholderData: keepPreviousData,
  gcTime: 0,
})

export const imageQuery = (call: Call, sessionId: string, imageId: string) => queryOptions({
  queryKey: ['image', sessionId, imageId],
  queryFn: async () => {
    const { mediaType, data } = await call('image', { sessionId, imageId })
    return `data:${mediaType};base64,${data}`
  },
  gcTime: 0,
})

export const settingsQuery = (call: Call) => queryOptions({
  queryKey: ['settings'],
  queryFn: () => call('settings', {}),
  gcTime: 0,
})
