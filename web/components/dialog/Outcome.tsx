import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Standing } from '../../../host/contract.ts'
import { Button, LinkIcon } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import { DialogBody, DialogFooter } from '../controls/DialogFrame.tsx'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { Progress } from '../controls/Progress.tsx'
import { RunsOn } from './RunsOn.tsx'

export type Decided = Extract<Standing, { state: 'stalled' | 'uncertain' | 'executed' }>

interface Props {
  /** The session that holds the plan. */
  sourceId: string
  standing: Decided
  /** Why the last action failed. */
  problem?: Problem
  /** Why the executor stopped after it began. */
  runFailure?: Problem | null
  /** Given when this tab has just started the plan and a side step failed. */
  warnings?: Problem[]
  /** The model that Retry starts, by name. */
  model?: string
  retrying: boolean
  onRetry(): void
  onOpenSession(sessionId: string): void
  /** The plan. */
  children?: ReactNode
}

function problemIn(standing: Decided): Problem {
  if (standing.state === 'stalled') return standing.failure
  return { code: standing.state === 'uncertain' ? 'delivery-uncertain' : 'already-handled' }
}

/** A plan that has been approved: where it runs, or why it does not yet. */
export function Outcome({ sourceId, standing, problem, runFailure, warnings, ...props }: Props) {
  const { model, retrying, onRetry, onOpenSession, children } = props
  const { t } = useTranslation()
  const own = runFailure ?? problemIn(standing)
  const executed = standing.state === 'executed'
  // The host has since said where the plan stands, so only the reply was lost.
  const replyLost = executed && !runFailure && problem?.code === 'unreachable'
  const isAllWell = executed && !runFailure && problem?.code !== own.code
  const elsewhere = standing.state !== 'stalled' && standing.sessionId !== sourceId ? standing.sessionId : undefined
  const title = t(executed ? (elsewhere ? 'standing.elsewhere' : 'standing.here') : `standing.${standing.state}`)
  return (
    <>
      <DialogBody>
        {warnings || replyLost ? (
          <Notice>{title}</Notice>
        ) : (
          <ProblemNotice problem={own} title={title} tone={isAllWell ? 'info' : 'error'} />
        )}
        {warnings?.map(warning => (
          <ProblemNotice key={warning.code} problem={warning} tone="warning" />
        ))}
        {problem && !replyLost && problem.code !== own.code && <ProblemNotice problem={problem} />}
        {children}
      </DialogBody>
      {(elsewhere || !executed) && (
        <DialogFooter>
          <span />
          {retrying && <Progress>{t('progress.starting')}</Progress>}
          {model && !executed && !retrying && <RunsOn model={model} />}
          {elsewhere && (
            <Button
              variant={executed ? 'primary' : 'outline'}
              icon={<LinkIcon />}
              onClick={() => onOpenSession(elsewhere)}
            >
              {t('standing.open')}
            </Button>
          )}
          {!executed && (
            <Button variant="primary" disabled={retrying} onClick={onRetry}>
              {t('standing.retry')}
            </Button>
          )}
        </DialogFooter>
      )}
    </>
  )
}
