import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { AssessmentPreview, ModelChoice, Run } from '../../host/contract.ts'
import { DialogBody, DialogFooter, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { Verbatim } from '../components/controls/Verbatim.tsx'
import { ModelPicker } from '../components/dialog/ModelPicker.tsx'
import { NoteField } from '../components/dialog/NoteField.tsx'
import css from '../components/runs/runs.module.css'
import { Button } from '../dsh/primitives.tsx'
import { useLanguage } from '../hooks/useLanguage.ts'
import { useLastKnown } from '../hooks/useLastKnown.ts'
import { useNote, useNotes } from '../hooks/useNote.ts'
import { usePreview } from '../hooks/usePreview.ts'
import { useSteering } from '../hooks/useSteering.ts'
import { findModel, including } from '../plan/models.ts'
import { choiceName } from '../plan/names.ts'
import { noteFits } from '../plan/notes.ts'
import { questionKeyOf } from '../plan/runs.ts'

interface Props {
  sessionId: string
  run: Run
  onSent(): void
  onClose(): void
}

/** The message that asks the planner what is missing or wrong, before it is sent. */
export function AssessmentDialog({ sessionId, run, onSent, onClose }: Props) {
  const { t } = useTranslation()
  const notes = useNotes()
  const typed = useNote(questionKeyOf(run))?.text ?? ''
  const [model, setModel] = useState<ModelChoice>()
  const request = { run: run.ref, language: useLanguage(), model }
  const { query, preview, stale } = usePreview(sessionId, 'run.reviewPreview', typed, question => ({
    ...request,
    question,
  }))
  const known = useLastKnown(preview)
  const { act, underWay, problem } = useSteering(sessionId, run, () => {
    onClose()
    onSent()
  })
  const obstacle = preview?.obstacle
  const ready = preview && !preview.sent && !obstacle && !stale && noteFits(typed) && !underWay
  const lookAgain = (
    <Button size="sm" variant="outline" onClick={() => query.refetch()}>
      {t('common.tryAgain')}
    </Button>
  )

  function modelChoice({ catalog, author, current }: AssessmentPreview) {
    const chosen = model ?? author
    const providers = including(including(catalog.providers, current), chosen)
    return (
      <>
        <ModelPicker catalog={{ ...catalog, providers }} current={current} value={chosen} onChange={setModel} />
        <output className={shared.caption}>
          {t('runs.assessment.readsOn', { model: choiceName(t, findModel(providers, chosen)!, chosen.effort) })}
        </output>
      </>
    )
  }

  return (
    <DialogFrame title={t('runs.assessment.title')} closeLabel={t('common.close')} onClose={onClose}>
      <DialogBody>
        {problem && problem.code !== obstacle?.code && <ProblemNotice problem={problem} />}
        {preview?.sent && <Notice>{t('runs.assessment.sent')}</Notice>}
        {obstacle &&
          !preview.sent &&
          (obstacle.code === 'turn-running' ? (
            <Notice tone="warning" actions={lookAgain}>
              {t('runs.assessment.busy')}
            </Notice>
          ) : (
            <ProblemNotice problem={obstacle} />
          ))}
        <p className={css.quiet}>{t('runs.assessment.intro')}</p>
        <div className={shared.columns}>
          <div className={shared.stack}>
            <NoteField question value={typed} onChange={text => notes.write(questionKeyOf(run), { text })} />
            {known && modelChoice(known)}
          </div>
          {preview ? (
            <Verbatim
              className={css.message}
              role="region"
              aria-label={t('runs.assessment.message')}
              aria-busy={stale}
              tabIndex={0}
              text={preview.text}
            />
          ) : (
            <Loading query={query} />
          )}
        </div>
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>{t('common.cancel')}</Button>
        <Button
          variant="primary"
          disabled={!ready}
          onClick={() =>
            ready && act({ kind: 'assess', request: { ...request, question: typed, digest: preview.digest } })
          }
        >
          {t('runs.assessment.send')}
        </Button>
      </DialogFooter>
    </DialogFrame>
  )
}
