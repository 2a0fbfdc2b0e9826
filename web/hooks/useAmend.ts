import { useMutation } from '@tanstack/react-query'
import type { RequestOf, ReviewRef } from '../../host/contract.ts'
import { useCall } from './useCall.ts'
import { useLanguage } from './useLanguage.ts'
import { useRefresh } from './useRefresh.ts'

export interface Settlement {
  /** Absent if the user only discards. */
  send?: Omit<RequestOf<'amend'>, 'review' | 'language'>
  /** Removes what was left behind from wherever it is kept. An edit that is sent stays, as the plan. */
  forget?(): unknown
}

/** Settles one thing that a plan started without. It is forgotten only once the executor's session has it. */
export function useAmend(review: ReviewRef) {
  const call = useCall()
  const language = useLanguage()
  const refresh = useRefresh()
  return useMutation({
    async mutationFn({ send, forget }: Settlement) {
      if (send) await call('amend', { ...send, review, language })
      await forget?.()
    },
    onSettled: () => refresh({ type: 'words-saved', sessionId: review.sessionId }),
  })
}
