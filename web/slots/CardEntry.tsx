import { CardButtons } from '../components/entries/CardButtons.tsx'
import type { CardEntryProps } from '../dsh/port.ts'
import { useStatus } from '../hooks/queries.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { useRun } from '../hooks/useRun.ts'

export function CardEntry({ sessionId }: CardEntryProps) {
  const language = useLanguage()
  const status = useStatus(sessionId)
  const { run, pending } = useRun(sessionId)
  const { open } = useFlow(sessionId)
  const plan = status.data?.plan
  const oneClick =
    plan && status.data?.oneClick
      ? {
          // Until the status has caught up with the card, it may name an earlier plan.
          disabled: pending !== undefined || status.isFetching || plan.standing.state !== 'pending',
          // Only the dialog can offer unsent comments to the executor.
          onApprove: plan.waiting?.comments
            ? open
            : () =>
                run({
                  kind: 'execute',
                  request: { route: 'fresh', review: plan.review, revision: plan.waiting?.revision, language },
                }),
        }
      : undefined

  return (
    <CardButtons
      waiting={plan?.waiting && (plan.waiting.revision ? 'edit' : 'comments')}
      oneClick={oneClick}
      onOpen={open}
    />
  )
}
