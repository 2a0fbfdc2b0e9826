import { useQueryClient } from '@tanstack/react-query'
import { useEffect, useMemo } from 'react'
import { readCard, type Card, type Status } from '../../host/contract.ts'
import { ResultCard } from '../components/entries/ResultCard.tsx'
import type { CommandCardProps } from '../dsh/port.ts'
import { sessionKey, statusKey, useStatus } from '../hooks/queries.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { refresh } from '../hooks/useRefresh.ts'
import { useSessionLink } from '../hooks/useSessionLink.ts'
import { sameReview } from '../plan/reviews.ts'

/** Whether the card tells of something that happened after the status was read, as in another tab. */
function outdates(card: Card, { plan, planMissing }: Status) {
  if (card.kind === 'received') return planMissing === true
  if (card.kind !== 'started' && card.kind !== 'stalled') return false
  if (!plan || !sameReview(plan.review, card.review)) return false
  return card.kind === 'started' ? plan.standing.state !== 'executed' : plan.standing.state === 'pending'
}

export function CommandCard({ sessionId, outcome }: CommandCardProps) {
  const cache = useQueryClient()
  const { open } = useFlow(sessionId)
  const link = useSessionLink()
  const { plan, planMissing } = useStatus(sessionId).data ?? {}
  const settled = outcome !== null
  const text = outcome?.text
  const card = useMemo<Card | null>(
    // Any other text is DSH's own, as when the command was aborted.
    () => (settled ? (readCard(text) ?? { kind: 'failed', failure: { code: 'internal', detail: text } }) : null),
    [settled, text],
  )

  useEffect(() => {
    const status = cache.getQueryData<Status>(statusKey(sessionId))
    const acting = cache.isMutating({ mutationKey: sessionKey(sessionId) }) > 0
    if (card && status && !acting && outdates(card, status)) void refresh(cache, { type: 'session-changed', sessionId })
  }, [cache, sessionId, card])

  return (
    <ResultCard
      sessionId={sessionId}
      card={card}
      latest={plan}
      planMissing={planMissing}
      problem={link.problem}
      onOpenSession={link.follow}
      onOpenDialog={open}
    />
  )
}
