import { useQuery, useQueryClient } from '@tanstack/react-query'
import { useEffect, useMemo } from 'react'
import { readCard, type Card, type Status } from '../../host/contract.ts'
import { ResultCard } from '../components/entries/ResultCard.tsx'
import type { CommandCardProps } from '../dsh/port.ts'
import { problemOf } from '../failure.ts'
import { refreshSession, sessionKey, statusQuery } from '../hooks/queries.ts'
import { useCall } from '../hooks/useCall.ts'
import { useDialogStore } from '../hooks/useDialogStore.ts'
import { useOpenSession } from '../hooks/useOpenSession.ts'
import { useRelease } from '../hooks/useRelease.ts'

/** Whether the card tells of something that happened after the status was read, as in another tab. */
function outdates(card: Card, { plan }: Status) {
  if (card.kind !== 'started' && card.kind !== 'stalled') return false
  if (plan?.review.callId !== card.review.callId) return false
  return card.kind === 'started' ? plan.standing.state !== 'executed' : plan.standing.state === 'pending'
}

export function CommandCard({ sessionId, outcome }: CommandCardProps) {
  const call = useCall()
  const dialog = useDialogStore()
  const queryClient = useQueryClient()
  const openSession = useOpenSession()
  const release = useRelease(sessionId)
  const { data: keepingPlan } = useQuery({ ...statusQuery(call, sessionId), select: status => status.keepingPlan })
  const settled = outcome !== null
  const text = outcome?.text
  const card = useMemo<Card | null>(
    // Any other text is DSH's own, as when the command was aborted.
    () => (settled ? readCard(text) ?? { kind: 'failed', failure: { code: 'internal', detail: text } } : null),
    [settled, text],
  )

  useEffect(() => {
    const status = queryClient.getQueryData(statusQuery(call, sessionId).queryKey)
    const acting = queryClient.isMutating({ mutationKey: sessionKey(sessionId) }) > 0
    if (card && status && !acting && outdates(card, status)) void refreshSession(queryClient, sessionId)
  }, [call, queryClient, sessionId, card])

  return (
    <ResultCard
      sessionId={sessionId}
      card={card}
      problem={openSession.error ? problemOf(openSession.error) : undefined}
      onOpenSession={openSession.mutate}
      onRelease={keepingPlan ? release : undefined}
      onOpenDialog={() => dialog.set({ sessionId })}
    />
  )
}
