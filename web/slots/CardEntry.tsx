import type { PlanStatus } from '../../host/contract.ts'
import { noteFits } from '../plan/notes.ts'
import { CardButtons, type OneClick } from '../components/entries/CardButtons.tsx'
import { CardWarnings } from '../components/entries/CardWarnings.tsx'
import type { CardEntryProps } from '../dsh/port.ts'
import { useStatus } from '../hooks/queries.ts'
import { useChanges } from '../hooks/useChoices.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { useNote, useOtherNotes } from '../hooks/useNote.ts'
import { useRereadOnReturn } from '../hooks/useRefresh.ts'
import { useRun } from '../hooks/useRun.ts'
import { useHasUnusedEdit } from '../hooks/useUnusedEdit.ts'
import { useUsualRun } from '../hooks/useUsualRun.ts'
import { cardCheckOf } from '../plan/card-check.ts'
import { shapesFreshSession } from '../plan/kept-choices.ts'
import { omittedByApprove } from '../plan/left-behind.ts'
import { departsFrom } from '../plan/usual.ts'
import { Beside } from './Beside.tsx'

export function CardEntry({ sessionId }: CardEntryProps) {
  const language = useLanguage()
  const status = useStatus(sessionId)
  const { run, pending } = useRun(sessionId)
  const { runUsual, looking } = useUsualRun(sessionId)
  const { open, send } = useFlow(sessionId)
  const plan = status.data?.plan
  const typing = useHasUnusedEdit(plan)
  const changes = useChanges(plan)
  const note = useNote(plan?.review)
  const hasOtherNotes = useOtherNotes(plan?.review).length > 0
  const hasNote = hasOtherNotes || Boolean(note?.text.trim())
  useRereadOnReturn(sessionId, plan?.changedCopy !== undefined)

  function oneClick({ review, standing, waiting, startsOn, changedCopy }: PlanStatus): OneClick | undefined {
    const { usual, oneClick: skipsPreview, proposal } = status.data!
    const { checks, fits, shown: check } = cardCheckOf(proposal, changes)
    // Until the status has caught up with the card, it may name an earlier plan.
    const disabled = pending !== undefined || looking || status.isFetching || standing.state !== 'pending'
    // One click may neither leave the user's words or choices behind, nor send words that need a look first.
    const noteNeedsALook = hasOtherNotes || (note && (note.writtenFor !== undefined || !noteFits(note.text)))
    const wordsNeedALook = noteNeedsALook || waiting?.comments || waiting?.unreadable || typing || changedCopy
    const needsALook = wordsNeedALook || !fits
    const request = { review, revision: waiting?.revision, note: note?.text, checks, language }
    const toDialog = { disabled, opensDialog: true, onApprove: open }

    if (usual) {
      const { choices, modelName, permission } = usual
      // The dialog would open on another model than the one that the button names.
      if (departsFrom(choices, changes)) return undefined
      const model = { name: modelName, effort: choices.model.effort }
      const named = { model, route: choices.route ?? 'in-place', permission }
      if (needsALook) return { ...named, ...toDialog }
      if (choices.route === 'fresh' && (!skipsPreview || choices.permissionUnknown))
        return { ...named, ...toDialog, onApprove: () => send({ type: 'stepped', step: 'fresh' }) }
      return { ...named, disabled, check, onApprove: () => runUsual({ usual, request }) }
    }
    if (!skipsPreview) return undefined
    if (needsALook || shapesFreshSession(changes)) return toDialog
    return {
      disabled,
      model: startsOn,
      check,
      onApprove: () => run({ kind: 'execute', request: { ...request, route: 'fresh' } }),
    }
  }

  return (
    <CardButtons oneClick={plan ? oneClick(plan) : undefined} onOpen={open}>
      <Beside brief sessionId={sessionId} />
      {plan && !pending && (
        <CardWarnings
          omitted={omittedByApprove(plan, { typing, note: hasNote, changes })}
          changedCopy={plan.changedCopy}
          summaryFailed={plan.failedSummary !== undefined}
        />
      )}
    </CardButtons>
  )
}
