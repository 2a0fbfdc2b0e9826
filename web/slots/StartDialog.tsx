import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ModelChoice, Run, Slot, StartPreview } from '../../host/contract.ts'
import { DialogBody, DialogFooter, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Progress } from '../components/controls/Progress.tsx'
import shared from '../components/controls/shared.module.css'
import { FirstMessage } from '../components/dialog/FirstMessage.tsx'
import { ModelPicker } from '../components/dialog/ModelPicker.tsx'
import { NoteField, noteFits } from '../components/dialog/NoteField.tsx'
import { Thumbnails } from '../components/dialog/Thumbnails.tsx'
import { PhaseSwitches } from '../components/runs/PhaseSwitches.tsx'
import { Button } from '../dsh/primitives.tsx'
import { useThumbnails } from '../hooks/queries.ts'
import { useDebounced } from '../hooks/useDebounced.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import { useLastKnown } from '../hooks/useLastKnown.ts'
import { useNote, useNotes } from '../hooks/useNote.ts'
import { useRunMessage } from '../hooks/useRuns.ts'
import { useSteering } from '../hooks/useSteering.ts'
import { findModel, including } from '../plan/models.ts'
import { choiceName, permissionName, presetName } from '../plan/names.ts'
import { lastStarted, noteKeyOf, type StartKind } from '../plan/runs.ts'

const TYPING_PAUSE_MS = 150

interface Props {
  sessionId: string
  run: Run
  kind: StartKind
  slot: Slot
  onStarted(): void
  onClose(): void
}

/** A later hand-off of a run, with its model, note and first message. What the user leaves alone stays as it was before. */
export function StartDialog({ sessionId, run, kind, slot, onStarted, onClose }: Props) {
  const { t } = useTranslation()
  const notes = useNotes()
  const noteKey = noteKeyOf(run, slot)
  const typed = useNote(noteKey)?.text
  const note = useDebounced(typed, TYPING_PAUSE_MS)
  const [model, setModel] = useState<ModelChoice>()
  const [phasing, setPhasing] = useState<{ phased?: boolean; automatic?: boolean }>({})
  const request = { slot, model, note, phased: phasing.phased, language: useLanguage() }
  const query = useRunMessage(sessionId, 'run.preview', request, noteFits(note ?? ''))
  // The choices stay on screen through a failed preview, since changing them is the way out of it.
  const preview = useLastKnown(query.data)
  const thumbnails = useThumbnails(run.ref.sessionId, preview?.images ?? [])
  const { act, underWay, problem } = useSteering(sessionId, run, () => {
    onClose()
    onStarted()
  })
  const stale = query.isFetching || query.isPlaceholderData || note !== typed
  const ready = preview && query.isSuccess && !stale && !preview.obstacle && !underWay

  function choices({ catalog, title, directory, preset, permission, ...defaults }: StartPreview) {
    const chosen = model ?? defaults.model
    const current = lastStarted(run)?.model ?? chosen
    const providers = including(including(catalog.providers, current), chosen)
    const place = [
      preset && presetName(t, preset),
      permission && permissionName(t, permission.id),
      t('fresh.directory', { directory }),
    ]
    return (
      <div className={shared.stack}>
        <div>
          <h3 className={shared.heading}>{title}</h3>
          <p className={shared.caption}>{place.filter(Boolean).join(' · ')}</p>
        </div>
        <ModelPicker catalog={{ ...catalog, providers }} current={current} value={chosen} onChange={setModel} />
        {kind === 'runAgain' && defaults.phases > 0 && (
          <PhaseSwitches
            sessions={defaults.phases}
            phased={phasing.phased ?? defaults.phased}
            automatic={phasing.automatic ?? false}
            onChange={change => setPhasing({ ...phasing, ...change })}
          />
        )}
        <NoteField value={typed ?? defaults.note} onChange={text => notes.write(noteKey, { text })} />
        <output className={shared.caption}>
          {t('model.runsOn', { model: choiceName(t, findModel(providers, chosen)!, chosen.effort) })}
        </output>
      </div>
    )
  }

  return (
    <DialogFrame title={t(`runs.start.${kind}.title`)} closeLabel={t('common.close')} onClose={onClose}>
      <DialogBody>
        {problem && problem.code !== preview?.obstacle?.code && !query.error && <ProblemNotice problem={problem} />}
        {preview?.obstacle && <ProblemNotice problem={preview.obstacle} />}
        {(kind === 'runAgain' || kind === 'phaseAgain') && (
          <Notice tone="warning">
            {t('runs.changesStay')} {kind === 'runAgain' && run.can.end && t('runs.endsThisRun')}
          </Notice>
        )}
        {(!preview || query.error) && <Loading query={query} />}
        {preview && (
          <div className={shared.columns}>
            {choices(preview)}
            <FirstMessage title={run.title} preview={preview} stale={stale}>
              {thumbnails.length > 0 && <Thumbnails images={thumbnails} />}
            </FirstMessage>
          </div>
        )}
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>{t('common.cancel')}</Button>
        {underWay && <Progress>{t('progress.starting')}</Progress>}
        <Button
          variant="primary"
          disabled={!ready}
          onClick={() =>
            ready && act({ kind: 'start', request: { ...request, automatic: phasing.automatic, shown: preview.shown } })
          }
        >
          {t(`runs.start.${kind}.confirm`)}
        </Button>
      </DialogFooter>
    </DialogFrame>
  )
}
