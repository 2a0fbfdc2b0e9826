import { useSyncExternalStore } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { FileChanged } from '../components/edits/FileChanged.tsx'
import { NoticeButton } from '../components/revision/NoticeButton.tsx'
import { useFileChange, usePlanChange } from '../hooks/useRunEdits.ts'
import { useRunProblem } from '../hooks/useRunProblem.ts'
import { hasDraft } from '../plan/run-drafts.ts'
import { followTyping } from '../plan/typing.ts'

interface Props {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  onEdit(): void
  /** The button that answered is about to go. */
  onAnswered(): void
}

/** What is left for the user to decide about a run's plan: edits that are not in use, and a file that has changed. */
export function PlanQuestions({ sessionId, run, onEdit, onAnswered }: Props) {
  const { t } = useTranslation()
  const unused = useSyncExternalStore(followTyping, () => hasDraft(run.ref))
  const query = useFileChange(sessionId, run)
  const answer = usePlanChange(sessionId, 'run.fileAnswer', onAnswered)
  const problem = useRunProblem(sessionId, run.ref, answer)
  const change = query.data
  const resume = (
    <NoticeButton aria-haspopup="dialog" onClick={onEdit}>
      {t('edits.resume')}
    </NoticeButton>
  )
  return (
    <>
      {unused && <Notice actions={resume}>{t('edits.unsaved')}</Notice>}
      {run.reason === 'file' && (
        <>
          {problem && <ProblemNotice problem={problem} />}
          {change ? (
            <FileChanged
              change={change}
              busy={answer.isPending}
              onAnswer={follow => answer.mutate({ run: run.ref, digest: change.digest, follow })}
            />
          ) : (
            <Loading query={query} />
          )}
        </>
      )}
    </>
  )
}
