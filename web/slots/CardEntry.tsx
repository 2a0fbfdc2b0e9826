import { useTranslation } from 'react-i18next'
import type { PlanStatus } from '../../host/contract.ts'
import { noteFits } from '../plan/notes.ts'
import { CardButtons } from '../components/entries/CardButtons.tsx'
import type { CardEntryProps } from '../dsh/port.ts'
import { useStatus } from '../hooks/queries.ts'
import { useChanges } from '../hooks/useChoices.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { useNote, useOtherNotes } from '../hooks/useNote.ts'
import { useRun } from '../hooks/useRun.ts'
import { useHasUnusedEdit } from '../hooks/useUnusedEdit.ts'
import { shapesFreshSession } from '../plan/kept-choices.ts'
import { startsOnName } from '../plan/names.ts'
import { waitingWords } from '../plan/revision.ts'
import { Beside } from './Beside.tsx'

export function CardEntry({ sessionId }: CardEntryProps) {
  const { t } = useTranslation()
  const language = useLanguage()
  const status = useStatus(sessionId)
  const { run, pending } = useRun(sessionId)
  const { open } = useFlow(sessionId)
  const plan = status.data?.plan
  const typing = useHasUnusedEdit(plan)
  const changes = useChanges(plan)
  const note = useNote(plan?.review)
  const hasOtherNotes = useOtherNotes(plan?.review).length > 0
  const hasNote = plan?.standing.state === 'pending' && (hasOtherNotes || Boolean(note?.text.trim()))

  function oneClick({ review, standing, waiting, startsOn }: PlanStatus) {
    // Until the status has caught up with the card, it may name an earlier plan.
    const disabled = pending !== undefined || status.isFetching || standing.state !== 'pending'
    // One click may neither leave the user's words or choices behind, nor send words that need a look first.
    const noteNeedsALook = hasOtherNotes || (note && (note.writtenFor !== undefined || !noteFits(note.text)))
    const editsNeedALook = waiting?.comments || waiting?.unreadable || typing
    if (editsNeedALook || noteNeedsALook || shapesFreshSession(changes))
      return { disabled, opensDialog: true, onApprove: open }
    const request = { route: 'fresh', review, revision: waiting?.revision, note: note?.text, language } as const
    return { disabled, model: startsOnName(t, startsOn), onApprove: () => run({ kind: 'execute', request }) }
  }

  return (
    <>
      <Beside brief sessionId={sessionId} />
      <CardButtons
        waiting={waitingWords(plan?.waiting, typing) ?? (hasNote ? 'note' : undefined)}
        oneClick={plan && status.data?.oneClick ? oneClick(plan) : undefined}
        onOpen={open}
      />
    </>
  )
}
