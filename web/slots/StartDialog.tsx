import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run, Slot } from '../../host/contract.ts'
import { DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { ModelPicker } from '../components/dialog/ModelPicker.tsx'
import { NoteField } from '../components/dialog/NoteField.tsx'
import { PhaseSwitches } from '../components/runs/PhaseSwitches.tsx'
import { Button } from '../dsh/primitives.tsx'
import { useKeptChoices, useKeptModel } from '../hooks/useChoices.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { useLastKnown } from '../hooks/useLastKnown.ts'
import { useNote, useNotes } from '../hooks/useNote.ts'
import { usePreview } from '../hooks/usePreview.ts'
import { useSteering } from '../hooks/useSteering.ts'
import { findModel, including } from '../plan/models.ts'
import { choiceName, permissionName, presetName } from '../plan/names.ts'
import { lastStarted, noteKeyOf, type StartKind } from '../plan/runs.ts'
import { Beside } from './Beside.tsx'
import { MessagePreview } from './MessagePreview.tsx'

interface Props {
  sessionId: string
  run: Run
  kind: StartKind
  slot: Slot
  onStarted(): void
  onClose(): void
}

/**
 * A later hand-off of a run, with its model, note and first message. What the user leaves alone stays as it was before.
 */
export function StartDialog({ sessionId, run, kind, slot, onStarted, onClose }: Props) {
  const { t } = useTranslation()
  const notes = useNotes()
  const noteKey = noteKeyOf(run, slot)
  const typed = useNote(noteKey)?.text
  const kept = useKeptChoices()
  const picked = useKeptModel(noteKey).model ?? undefined
  const [phasing, setPhasing] = useState<{ phased?: boolean; automatic?: boolean }>({})
  const request = { slot, model: picked, phased: phasing.phased, language: useLanguage() }
  const message = usePreview(sessionId, 'run.preview', typed, note => ({ ...request, note }))
  // The choices stay on screen through a failed preview, since changing them is the way out of it.
  const known = useLastKnown(message.preview)
  const { act, underWay, problem } = useSteering(sessionId, run, () => {
    onClose()
    onStarted()
  })
  const automatic = kind === 'runAgain' ? (phasing.automatic ?? false) : undefined
  const chosen = picked ?? known?.model
  const current = lastStarted(run)?.model ?? chosen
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
            {(kind === 'runAgain' || kind === 'phaseAgain') && (
              <Notice tone="warning">
                {t('runs.changesStay')} {kind === 'runAgain' && run.can.end && t('runs.endsThisRun')}
              </Notice>
            )}
          </>
        }
        back={<Button onClick={onClose}>{t('common.cancel')}</Button>}
        confirmLabel={t(`runs.start.${kind}.confirm`)}
        starting={underWay !== undefined}
        onConfirm={shown => act({ kind: 'start', request: { ...request, note: typed, automatic, shown } })}
      >
        {known && model && (
          <>
            <div>
              <h3 className={shared.heading}>{known.title}</h3>
              <p className={shared.caption}>{place!.filter(Boolean).join(' · ')}</p>
            </div>
            <ModelPicker
              catalog={{ ...known.catalog, providers }}
              current={current!}
              value={chosen}
              onChange={choice => kept.write(noteKey, { model: choice, modelName: findModel(providers, choice)?.name })}
            />
            {kind === 'runAgain' && known.phases > 0 && (
              <PhaseSwitches
                sessions={known.phases}
                phased={phasing.phased ?? known.phased}
                automatic={automatic!}
                onChange={change => setPhasing({ ...phasing, ...change })}
              />
            )}
            {kind === 'runAgain' && !known.phased && run.skipped.length > 0 && (
              <Notice tone="warning">{t('runs.runsSkipped', { titles: run.skipped.join(' · ') })}</Notice>
            )}
            <NoteField value={typed ?? known.note} onChange={text => notes.write(noteKey, { text })} />
            <output className={shared.caption}>
              {t('model.runsOn', { model: choiceName(t, model, chosen.effort) })}
            </output>
          </>
        )}
      </MessagePreview>
    </DialogFrame>
  )
}
