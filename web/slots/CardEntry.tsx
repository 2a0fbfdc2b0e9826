import { CardButtons } from '../components/entries/CardButtons.tsx'
import type { CardEntryProps } from '../dsh/port.ts'
import { useStatus } from '../hooks/queries.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { useRun } from '../hooks/useRun.ts'
import { useHasUnusedEdit } from '../hooks/useUnusedEdit.ts'
import { waitingWords } from '../plan/revision.ts'

export function CardEntry({ sessionId }: CardEntryProps) {
  const language = useLanguage()
  const status = useStatus(sessionId)
  const { run, pending } = useRun(sessionId)
  const { open } = useFlow(sessionId)
  const plan = status.data?.plan
  const typing = useHasUnusedEdit(plan)
  const oneClick =
    plan && status.data?.oneClick
      ? {
          // Until the status has caught up with the card, it may name an earlier plan.
          disabled: pending !== undefined || status.isFetching || plan.standing.state !== 'pending',
          // Only the dialog can offer unsent comments to the executor, and say what would be left behind.
          onApprove:
            plan.waiting?.comments || plan.waiting?.unreadable || typing
              ? open
              : () =>
                  run({
                    kind: 'execute',
                    request: { route: 'fresh', review: plan.review, revision: plan.waiting?.revision, language },
                  }),
        }
      : undefined

  return <CardButtons waiting={waitingWords(plan?.waiting, typing)} oneClick={oneClick} onOpen={open} />
}
