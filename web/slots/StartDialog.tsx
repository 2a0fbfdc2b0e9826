import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { AgainOffer, Run, Slot } from '../../host/contract.ts'
import { UndoFirst } from '../components/changes/UndoFirst.tsx'
import { DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { Correction } from '../components/edits/Correction.tsx'
import { ModelPicker } from '../components/dialog/ModelPicker.tsx'
import { NoteField } from '../components/dialog/NoteField.tsx'
import { CheckField } from '../components/phases/CheckField.tsx'
import { PhaseChoices } from '../components/phases/PhaseChoices.tsx'
import { SaidEarlier } from '../components/phases/SaidEarlier.tsx'
import { TryButton } from '../components/phases/TryButton.tsx'
import { Button } from '../dsh/primitives.tsx'
import { useKeptChoices, useKeptStart } from '../hooks/useChoices.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { useLastKnown } from '../hooks/useLastKnown.ts'
import { useNote, useNotes } from '../hooks/useNote.ts'
import { usePreview } from '../hooks/usePreview.ts'
import { useSteering } from '../hooks/useSteering.ts'
import { useChatLink } from '../hooks/useTabs.ts'
import { useFindings, useTrials } from '../hooks/useTrials.ts'
import { useUndoPreview } from '../hooks/useUndo.ts'
import { arrangeAgain, firstRepeated } from '../plan/again.ts'
import type { Changes } from '../plan/kept-choices.ts'
import { findModel, including } from '../plan/models.ts'
import { choiceName, permissionName, presetName } from '../plan/names.ts'
import { canStart, requestOf } from '../plan/phasing.ts'
import { lastStarted, noteKeyOf, type StartKind } from '../plan/runs.ts'
import { Beside } from './Beside.tsx'
import { MessagePreview } from './MessagePreview.tsx'
import { TrialReport } from './TrialReport.tsx'
import { UndoPreview } from './UndoPreview.tsx'
import { Workplace } from './Workplace.tsx'

interface Props {
  sessionId: string
  run: Run
  kind: StartKind
  slot: Slot
  onStarted(): void
  onClose(): void
}

/**
 * A later hand-off of a run, with its choices and first message. What the user leaves alone stays as it was before.
 */
export function StartDialog({ sessionId, run, kind, slot, onStarted, onClose }: Props) {
  const { t } = useTranslation()
  const link = useChatLink(sessionId)
  const notes = useNotes()
  const noteKey = noteKeyOf(run, slot)
  const typed = useNote(noteKey)?.text
  const kept = useKeptChoices()
  const changes = useKeptStart(noteKey)
  const change = (changed: Changes) => kept.write(noteKey, { ...changes, ...changed })
  const { model: picked, phaseCheck: check, unticked, tickedLater } = changes
  // The first preview of a new run names the plan's phases, which the later ones may then ask for.
  const [offer, setOffer] = useState<AgainOffer>()
  const arranged = offer && arrangeAgain(offer, changes)
  const phasing = requestOf(arranged)
  const ownChoices = kind === 'runAgain' ? { ...phasing, phased: arranged && !!phasing.phases } : { check }
  const checks = phasing.checks ?? [check ?? '']
  const repeats = kind === 'runAgain' || kind === 'phaseAgain'
  const undoFrom = arranged ? firstRepeated(offer, arranged) : slot.position
  const [wantsUndo, setWantsUndo] = useState(false)
  const undoes = wantsUndo && run.undo.phases[undoFrom]?.undo === true
  const undoing = useUndoPreview(sessionId, run.ref, undoFrom, undoes)
  const undo = undoing.consent && { ...undoing.consent, position: undoFrom }
  const assumed = undoes && { undoFirst: true, undoFrom }
  // The first preview names the phase's check, which can be tried from then on.
  const [storedCheck, setStoredCheck] = useState('')
  const start = { run: run.ref }
  const onScreen = kind === 'runAgain' ? phasing.checks : [check ?? storedCheck]
  // After an undo the files will be others than those that a trial would see.
  const trials = useTrials({ start, permission: undefined, checks: undoes ? [] : onScreen }, useFindings())
  const language = useLanguage()
  const [followFile, setFollowFile] = useState<boolean>()
  const request = {
    slot,
    model: picked,
    unticked,
    tickedLater,
    followFile,
    ...ownChoices,
    trials: trials.ids,
    language,
  }
  const message = usePreview(sessionId, 'run.preview', typed, note => ({ ...request, ...assumed, note }), checks)
  const offered = kind === 'runAgain' ? message.preview?.again : undefined
  if (offered && offered !== offer) setOffer(offered)
  // The choices stay on screen through a failed preview, since changing them is the way out of it.
  const known = useLastKnown(message.preview)
  if (known && known.check !== storedCheck) setStoredCheck(known.check)
  const { act, underWay, problem } = useSteering(sessionId, run, () => {
    onClose()
    onStarted()
  })
  const sentCount = (run.phases[slot.position]?.comments ?? run.comments).length
  const chosen = picked ?? known?.model
  const current = (repeats || kind === 'fixes' ? lastStarted(run) : run.next)?.model ?? chosen
  const providers = known ? including(including(known.catalog.providers, current!), chosen!) : []
  const model = chosen && findModel(providers, chosen)
  const place = known && [
    known.preset && presetName(t, known.preset),
    known.permission && permissionName(t, known.permission.id),
    t('fresh.directory', { directory: known.directory }),
  ]

  return (
    <DialogFrame title={t(`runs.start.${kind}.title`)} closeLabel={t('common.close')} onClose={onClose}>
      <MessagePreview
        plannerId={run.ref.sessionId}
        title={run.title}
        message={message}
        images={known?.images ?? []}
        model={model}
        notices={
          <>
            {problem && problem.code !== message.preview?.obstacle?.code && !message.query.error && (
              <ProblemNotice problem={problem} />
            )}
            <Beside sessionId={sessionId} run={run.ref} onLeave={onClose} />
            {kind === 'runAgain' && run.comments.length > 0 && (
              <Notice tone="warning">{t('lineComments.stayBehind', { count: run.comments.length })}</Notice>
            )}
            {known?.correction && (
              <Correction {...known.correction} isUsed={followFile ?? true} onChange={setFollowFile} />
            )}
            {repeats && (
              <UndoFirst
                run={run}
                position={undoFrom}
                anew={kind === 'runAgain'}
                checked={undoes}
                onChange={setWantsUndo}
              />
            )}
            {undoes && (
              <UndoPreview sessionId={sessionId} run={run.ref} previewing={undoing} onOpenSession={link.follow} />
            )}
          </>
        }
        folded={arranged?.phased}
        back={<Button onClick={onClose}>{t('common.cancel')}</Button>}
        confirmLabel={kind === 'fixes' ? t('lineComments.send', { count: sentCount }) : t(`runs.start.${kind}.confirm`)}
        blocked={!canStart(arranged) || (undoes && !undo)}
        starting={underWay !== undefined}
        onConfirm={shown => act({ kind: 'start', request: { ...request, note: typed, shown, undo } })}
      >
        {known && model && (
          <PhaseChoices
            arranged={arranged}
            providers={known.catalog.providers}
            place={<Workplace start={start} heading={known.title} caption={place!.filter(Boolean).join(' · ')} />}
            tryButton={<TryButton trials={trials} />}
            trialReport={<TrialReport trials={trials} />}
            onChange={change}
          >
            <ModelPicker
              catalog={{ ...known.catalog, providers }}
              current={current!}
              value={chosen}
              onChange={choice => change({ model: choice, modelName: findModel(providers, choice)?.name })}
            />
            {arranged && !arranged.phased && run.skipped.length > 0 && (
              <Notice tone="warning">{t('runs.runsSkipped', { titles: run.skipped.join(' · ') })}</Notice>
            )}
            {kind !== 'runAgain' && (
              <>
                <CheckField
                  labelled
                  name={t('phasing.checkFor', { title: run.phases[slot.position]?.title ?? t('lineComments.fixes') })}
                  value={check ?? known.check}
                  leftOff={known.leftOff}
                  onChange={command => change({ phaseCheck: command })}
                />
                <div className={shared.row}>
                  <TryButton trials={trials} />
                </div>
                <TrialReport trials={trials} />
              </>
            )}
            {known.said.length > 0 && (
              <SaidEarlier
                title={t(known.again ? 'parts.carried' : 'parts.said')}
                said={known.said}
                choice={{ unticked, tickedLater }}
                onChange={change}
              />
            )}
            <NoteField value={typed ?? known.note} onChange={text => notes.write(noteKey, { text })} />
            <output className={shared.caption}>
              {t('model.runsOn', { model: choiceName(t, model, chosen.effort) })}
            </output>
          </PhaseChoices>
        )}
      </MessagePreview>
    </DialogFrame>
  )
}
