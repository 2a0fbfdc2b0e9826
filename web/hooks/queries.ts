import { keepPreviousData, useQueries, useQuery } from '@tanstack/react-query'
import type { ComingStart, ImageInfo, RequestOf } from '../../host/contract.ts'
import { useCall } from './useCall.ts'

// Nothing is kept once its view closes (`gcTime: 0`), so that the user decides on what is true now.

export const SETTINGS_KEY = ['settings']
export const PLANS_KEY = ['plans']
export const SPACE_KEY = [...SETTINGS_KEY, 'checkpoints']
export const SESSIONS_KEY = ['session']
export const sessionKey = (sessionId: string) => [...SESSIONS_KEY, sessionId]
export const statusKey = (sessionId: string) => [...sessionKey(sessionId), 'status']
export const dialogKey = (sessionId: string) => [...sessionKey(sessionId), 'dialog']
export const runsKey = (sessionId: string) => [...sessionKey(sessionId), 'runs']

const PASS_REREAD_MS = 5000

/** DSH hears nothing when the user edits a file, so a page in view that shows a pass keeps asking whether it holds. */
export function whilePassShown<Page>(showsPass: (page: Page) => boolean) {
  const isShown = ({ state: { data } }: { state: { data?: Page } }) => data !== undefined && showsPass(data)
  return {
    refetchOnWindowFocus: isShown,
    refetchInterval: (query: Parameters<typeof isShown>[0]) => isShown(query) && PASS_REREAD_MS,
  }
}

/** Many components read it, so mounting one more does not ask again. */
export function useStatus(sessionId: string) {
  const call = useCall()
  const queryFn = () => call('status', { sessionId })
  return useQuery({ queryKey: statusKey(sessionId), queryFn, staleTime: Infinity, retryOnMount: false, gcTime: 0 })
}

export function useDialogData(sessionId: string) {
  const call = useCall()
  return useQuery({
    queryKey: dialogKey(sessionId),
    queryFn: ({ signal }) => call('dialog', { sessionId }, signal),
    gcTime: 0,
  })
}

/** The last answer stays until the next has come. */
export function useEstimate(request: RequestOf<'estimate'>, enabled: boolean) {
  const call = useCall()
  return useQuery({
    queryKey: [...sessionKey(request.review.sessionId), 'estimate', request],
    queryFn: ({ signal }) => call('estimate', request, signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  })
}

export function useThumbnails(sessionId: string, images: ImageInfo[]) {
  const call = useCall()
  const queries = images.map(({ id }) => ({
    queryKey: ['image', sessionId, id],
    queryFn: () => call('image', { sessionId, imageId: id }),
    gcTime: 0,
  }))
  return useQueries({ queries }).map(({ data, isError }, index) => ({
    name: images[index]!.name,
    url: data && `data:${data.mediaType};base64,${data.data}`,
    failed: isError,
  }))
}

export function useSettingsPage() {
  const call = useCall()
  return useQuery({ queryKey: SETTINGS_KEY, queryFn: () => call('settings', {}), gcTime: 0 })
}

export function useCheckpointSpace() {
  const call = useCall()
  return useQuery({ queryKey: SPACE_KEY, queryFn: () => call('checkpoints', {}), gcTime: 0 })
}

export function useCheckout(start: ComingStart) {
  const call = useCall()
  const { sessionId } = 'run' in start ? start.run : start.review
  return useQuery({
    queryKey: [...sessionKey(sessionId), 'checkout', start],
    queryFn: ({ signal }) => call('start.checkout', { start }, signal),
    gcTime: 0,
  })
}
