import { useTranslation } from 'react-i18next'
import type { DialogData, Revision, StaleFile } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import css from './PlanNotices.module.css'

interface Props {
  origin: DialogData['origin']
  stale: StaleFile[]
  earlierRevision: Revision | null
  /** The editor holds typing that was never used. */
  unusedEdit: boolean
  busy: boolean
  onUseEarlier(revision: Revision): void
  onDiscardEarlier(): void
  onResumeEdit(): void
  onDiscardUnused(): void
}

/** Where the plan comes from, and why it may not be the text that the user means to run. */
export function PlanNotices({ origin, stale, earlierRevision, unusedEdit, busy, ...on }: Props) {
  const { t } = useTranslation()
  const action = (label: string, onClick: () => void) => (
    <Button size="sm" variant="outline" disabled={busy} onClick={onClick}>
      {label}
    </Button>
  )
  return (
    <>
      {origin.kind === 'answer' && <Notice>{t('origin.answer')}</Notice>}
      {origin.kind === 'file' && <p className={shared.caption}>{t('origin.file', { path: origin.path })}</p>}
      {earlierRevision && (
        <Notice
          tone="warning"
          actions={
            <>
              {action(t('earlierEdit.use'), () => on.onUseEarlier(earlierRevision))}
              {action(t('earlierEdit.discard'), on.onDiscardEarlier)}
            </>
          }
        >
          {t('earlierEdit.notice', { title: earlierRevision.title })}
        </Notice>
      )}
      {unusedEdit && (
        <Notice
          tone="warning"
          actions={
            <>
              {action(t('unusedEdit.resume'), on.onResumeEdit)}
              {action(t('unusedEdit.discard'), on.onDiscardUnused)}
            </>
          }
        >
          {t('unusedEdit.notice')}
        </Notice>
      )}
      {stale.length > 0 && (
        <Notice tone="warning">
          <p>{t('stale.notice')}</p>
          <ul className={`${shared.list} ${css.files}`} aria-label={t('stale.list')} tabIndex={0}>
            {stale.map(({ path, deleted }) => (
              <li key={path}>
                <code>{path}</code>
                {deleted && t('stale.deleted')}
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  )
}
