import { useTranslation } from 'react-i18next'
import type { OtherRun } from '../../../host/contract.ts'
import { Button, LinkIcon, WarningIcon } from '../../dsh/primitives.tsx'
import { runId } from '../../plan/runs.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  runs: OtherRun[]
  /** They are `atWork` now, or were as this run `started`, so that changes are `mixed` and may be `undone` too. */
  why: 'atWork' | 'started' | 'mixed' | 'undone'
  /** One button, which leads to the first of them. */
  brief?: boolean
  onOpenSession(sessionId: string): void
}

/** Warns of the other runs in a directory. */
export function OtherRuns({ runs, why, brief, onOpenSession }: Props) {
  const { t } = useTranslation()
  const [first] = runs
  if (brief && first)
    return (
      <Button
        size="sm"
        className={shared.fitting}
        icon={<WarningIcon />}
        title={t(`beside.${why}`, { title: first.title })}
        onClick={() => onOpenSession(first.sessionId)}
      >
        {t('beside.brief')}
      </Button>
    )
  return runs.map(({ ref, title, sessionId }) => (
    <Notice
      key={runId(ref)}
      tone="warning"
      actions={
        <Button size="sm" variant="outline" icon={<LinkIcon />} onClick={() => onOpenSession(sessionId)}>
          {t('beside.open')}
        </Button>
      }
    >
      {t(`beside.${why}`, { title })}
    </Notice>
  ))
}
