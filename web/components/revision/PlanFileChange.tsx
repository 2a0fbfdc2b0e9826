import { useTranslation } from 'react-i18next'
import type { FileDrift } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { NoticeButton } from './NoticeButton.tsx'

interface Props {
  change: FileDrift
  busy: boolean
  onReread(): void
  /** Takes a saved file's text as the user's edit, which leaves a waiting review as it is. */
  onUse(text: string): void
}

/** Warns that the plan's file and the text that would run differ. */
export function PlanFileChange({ change, busy, onReread, onUse }: Props) {
  const { t } = useTranslation()
  if (change.state === 'unreadable')
    return <ProblemNotice problem={change.failure} tone="warning" title={t('planFile.unreadable')} />
  const { saved } = change
  const action = (
    <NoticeButton disabled={busy} onClick={saved ? () => onUse(saved.text) : onReread}>
      {t(saved ? 'planFile.use' : 'planFile.reread')}
    </NoticeButton>
  )
  return (
    <Notice tone="warning" actions={action}>
      {saved ? t('planFile.savedChanged', { path: saved.path }) : t('planFile.changed')}
    </Notice>
  )
}
