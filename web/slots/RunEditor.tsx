import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../host/contract.ts'
import { DialogBody, DialogFooter, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { DraftPhases } from '../components/edits/DraftPhases.tsx'
import { Editor, type Jump } from '../components/revision/Editor.tsx'
import { EditorNotices } from '../components/revision/EditorNotices.tsx'
import { NoticeButton } from '../components/revision/NoticeButton.tsx'
import { Button } from '../dsh/primitives.tsx'
import { problemOf } from '../failure.ts'
import { useForgetNextCheck } from '../hooks/useNextStart.ts'
import { useRunDraft } from '../hooks/useRunDraft.ts'
import { useEditorOpen, useEditPreview, useFileChange, usePlanChange } from '../hooks/useRunEdits.ts'
import { useRunPlan } from '../hooks/useRuns.ts'
import { problemWithText } from '../plan/revision.ts'
import { choosing, withChoices } from '../plan/run-drafts.ts'
import { placedTitle } from '../plan/runs.ts'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  onClose(): void
}

/** Edits the phases of a run that have not started. */
export function RunEditor(props: Props) {
  const { t } = useTranslation()
  const { run, onClose } = props
  const plan = useRunPlan(run.ref, run.edits.length)
  const holding = useEditorOpen(run.ref)
  const isAutomatic = run.automatic === 'on' && run.can.edit
  return (
    <DialogFrame title={t('edits.open')} closeLabel={t('common.close')} onClose={onClose}>
      {plan.data ? (
        <Editing {...props} plan={plan.data}>
          {isAutomatic && holding.error && (
            <ProblemNotice problem={problemOf(holding.error)} tone="warning" title={t('edits.notHolding')} />
          )}
          {isAutomatic && holding.isSuccess && <p className={shared.caption}>{t('edits.holding')}</p>}
        </Editing>
      ) : (
        <DialogBody>
          <Loading query={plan} />
        </DialogBody>
      )}
    </DialogFrame>
  )
}

function Editing({
  sessionId,
  run,
  plan,
  onClose,
  children,
}: Props & { plan: { plan: string; version: number }; children: ReactNode }) {
  const { t } = useTranslation()
  const draft = useRunDraft(run, plan)
  const problem = useMemo(() => problemWithText(draft.settled), [draft.settled])
  const preview = useEditPreview(run, draft.settled, !problem)
  const jump = useRef<Jump>(null)
  const outlined = useDeferredValue(preview.data)
  // Only a change that was on show when the editor opened has been seen.
  const [answers] = useState(useFileChange(sessionId, run).data?.digest)
  const found = preview.data?.phases ?? []
  const phases = withChoices(found, draft.choices)
  const forgetNextCheck = useForgetNextCheck(run)
  const saving = usePlanChange(sessionId, 'run.edit', () => {
    const next = phases.find(({ started, included }) => included && !started)
    // What was typed under "Model and note…" is older than this, and would run in its place.
    if (next?.check !== (run.phases[run.started]?.check ?? '')) forgetNextCheck()
    draft.forget()
    onClose()
  })

  const disturbed = preview.data?.disturbed
  const startedSince = run.phases.slice(draft.started, run.started).map(phase => placedTitle(run, phase))
  // A check is used only once the list on screen is that of the text in the field.
  const isListed = preview.isSuccess && !preview.isPlaceholderData && !draft.typing && !problem
  const canSave = isListed && run.can.edit && !disturbed && !draft.overtaken && !saving.isPending
  const refusal = saving.error && problemOf(saving.error)

  function save() {
    const wishes = phases
      .filter(({ started }) => !started)
      .map(({ id, included, check, pause }) => ({ id, included, check, pause }))
    saving.mutate({ run: run.ref, version: draft.version, text: draft.settled, phases: wishes, answers })
  }

  return (
    <>
      <Editor
        key={draft.fills}
        initialText={draft.text}
        settledText={draft.settled}
        outlined={outlined}
        problem={problem}
        jumpRef={jump}
        outline={
          <DraftPhases
            phases={phases}
            onJump={line => jump.current!(line)}
            onChoose={(id, choice) => draft.choose(choosing(found, draft.choices, id, choice))}
          />
        }
        onType={draft.type}
      >
        {children}
        {!run.can.edit && <Notice tone="warning">{t('edits.tooLate')}</Notice>}
        {startedSince.length > 0 && (
          <Notice tone="warning">{t('edits.startedMeanwhile', { titles: startedSince.join(' · ') })}</Notice>
        )}
        {!saving.isPending && (
          <EditorNotices
            newDraft={false}
            overtaken={draft.overtaken}
            notKept={draft.notKept}
            onDropOwn={draft.dropOwn}
            onKeepOwn={draft.keepOwn}
          />
        )}
        {disturbed && !problem && (
          <ProblemNotice
            problem={{ code: 'started-phase-changed', detail: disturbed.titles.join(' · ') }}
            actions={
              <NoticeButton disabled={!isListed} onClick={() => draft.replaceText(disturbed.restored)}>
                {t('edits.restore')}
              </NoticeButton>
            }
          />
        )}
        {draft.undo && (
          <Notice actions={<NoticeButton onClick={draft.undo}>{t('discarded.undo')}</NoticeButton>}>
            {t('discarded.notice')}
          </Notice>
        )}
        {refusal && refusal.code !== 'plan-edited' && <ProblemNotice problem={refusal} />}
        {preview.error && <Loading query={preview} />}
      </Editor>
      <DialogFooter>
        <Button disabled={saving.isPending || !draft.edited} onClick={draft.dropOwn}>
          {t('editor.discard')}
        </Button>
        <Button variant="primary" disabled={!canSave} onClick={save}>
          {t('editor.use')}
        </Button>
      </DialogFooter>
    </>
  )
}
