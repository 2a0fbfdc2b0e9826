import { useTranslation } from 'react-i18next'
import type { DialogData, ReviewRef } from '../../host/contract.ts'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { RanBefore } from '../components/dialog/RanBefore.tsx'
import { UnsentNote } from '../components/dialog/UnsentNote.tsx'
import { PlanFileChange } from '../components/revision/PlanFileChange.tsx'
import type { Problem } from '../failure.ts'
import { useFlow } from '../hooks/useFlow.ts'
import { useHost } from '../hooks/useHost.ts'
import { useOtherNotes } from '../hooks/useNote.ts'
import { useReread, useRevision } from '../hooks/useRevision.ts'
import type { Gone } from '../plan/kept-choices.ts'
import { Beside } from './Beside.tsx'

interface Props {
  data: DialogData
  problem: Problem | undefined
  turnRunning: boolean
  gone: Gone[]
  /** The user has chosen the text of the plan's file, so need not be warned that the plan is another. */
  onOtherText(review: ReviewRef): void
}

/** What the user should know before executing the plan, on any route. */
export function DecisionNotices({ data, problem, turnRunning, gone, onOtherText }: Props) {
  const { t, i18n } = useTranslation()
  const { sessionId } = data.review
  const { close, report } = useFlow(sessionId)
  const { openSession } = useHost()
  const otherNotes = useOtherNotes(data.review)
  const reread = useReread(data.review, onOtherText)
  const revision = useRevision(data, { after: () => onOtherText(data.review) })
  const goneNames = gone.map(({ choice, id }) =>
    t(`remember.${choice}`, { model: id, effort: id, preset: id, permission: id }),
  )
  return (
    <>
      {problem && <ProblemNotice problem={problem} />}
      {data.failedSummary && !problem && (
        <ProblemNotice problem={data.failedSummary} tone="warning" title={t('compactionFailed.title')} />
      )}
      {data.storage && data.storage.code !== problem?.code && <ProblemNotice problem={data.storage} tone="warning" />}
      {data.revising.file && (
        <PlanFileChange
          change={data.revising.file}
          busy={reread.isPending || revision.isPending}
          onReread={() => reread.mutate()}
          onUse={text => revision.mutate({ kind: 'replace', text })}
        />
      )}
      <Beside sessionId={sessionId} onLeave={close} />
      {data.ranBefore && (
        <RanBefore
          sourceId={sessionId}
          {...data.ranBefore}
          onOpenSession={target => openSession(target).then(close, report)}
        />
      )}
      {turnRunning && problem?.code !== 'turn-running' && (
        <ProblemNotice problem={{ code: 'turn-running' }} tone="warning" />
      )}
      {gone.length > 0 && (
        <Notice tone="warning">
          {t('dialog.choiceGone', { gone: new Intl.ListFormat(i18n.resolvedLanguage).format(goneNames) })}
        </Notice>
      )}
      {otherNotes.map((note, index) => (
        <UnsentNote key={index} {...note} />
      ))}
    </>
  )
}
