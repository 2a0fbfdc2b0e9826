import { useQuery } from '@tanstack/react-query'
import { CardButtons } from '../components/entries/CardButtons.tsx'
import type { CardEntryProps } from '../dsh/port.ts'
import { statusQuery } from '../hooks/queries.ts'
import { useCall } from '../hooks/useCall.ts'
import { useDialogStore } from '../hooks/useDialogStore.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { usePendingRun, useRun } from '../hooks/useRun.ts'

export function CardEntry({ sessionId, compact }: CardEntryProps) {
  const call = useCall()
  const dialog = useDialogStore()
  const language = useLanguage()
  const status = useQuery(statusQuery(call, sessionId))
  const run = useRun(sessionId)
  const busy = usePendingRun(sessionId) !== undefined
  const plan = status.data?.plan
  const oneClick = plan && status.data?.oneClick
    ? {
        // Until the status has caught up with the card, it may name an earlier plan.
        disabled: busy || status.isFetching || plan.standing.state !== 'pending',
        onApprove: () => run.mutate({ kind: 'execute', request: { route: 'fresh', review: plan.review, language } }),
      }
    : undefined

  return <CardButtons compact={compact} oneClick={oneClick} onOpen={() => dialog.set({ sessionId })} />
}
