import { useTranslation } from 'react-i18next'
import type { DialogData, Failure, Revision } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { NoticeButton } from './NoticeButton.tsx'

interface Props {
  origin: DialogData['origin']
  unreadable?: Failure
  earlierRevision: Revision | null
  /** The editor holds typing that was never used. */
  unusedEdit: boolean
  /** Present after a discarding. */
  undo?: { onUndo(): void; onDismiss(): void }
  busy: boolean
  onUseEarlier(revision: Revision): void
  onDiscardEarlier(): void
  onResumeEdit(): void
  onDiscardUnused(): void
}

type Action = [label: string, onClick: () => void]

/** Where the plan comes from, and why it may not be the text that the user means to run. */
export function PlanNotices({ origin, unreadable, earlierRevision, unusedEdit, undo, busy, ...on }: Props) {
  const { t } = useTranslation()
  const buttons = (...actions: Action[]) =>
    actions.map(([label, onClick]) => (
      <NoticeButton key={label} disabled={busy} onClick={onClick}>
        {label}
      </NoticeButton>
    ))
  return (
    <>
      {origin.kind === 'answer' && <Notice>{t('origin.answer')}</Notice>}
      {origin.kind === 'file' && <p className={shared.caption}>{t('origin.file', { path: origin.path })}</p>}
      {unreadable && (
        <Notice tone="warning">
          <p>{t('unreadable.notice')}</p>
          <p>{t(unreadable.code === 'storage-damaged' ? 'unreadable.file' : 'errors.record-unreadable')}</p>
          <p className={shared.caption}>{unreadable.detail}</p>
        </Notice>
      )}
      {earlierRevision && (
        <Notice
          tone="warning"
          actions={buttons(
            [t('earlierEdit.use'), () => on.onUseEarlier(earlierRevision)],
            [t('earlierEdit.discard'), on.onDiscardEarlier],
          )}
        >
          {t('earlierEdit.notice', { title: earlierRevision.title })}
        </Notice>
      )}
      {unusedEdit && (
        <Notice
          tone="warning"
          actions={buttons([t('unusedEdit.resume'), on.onResumeEdit], [t('unusedEdit.discard'), on.onDiscardUnused])}
        >
          {t('unusedEdit.notice')}
        </Notice>
      )}
      {undo && (
        <Notice actions={buttons([t('discarded.undo'), undo.onUndo], [t('discarded.dismiss'), undo.onDismiss])}>
          {t('discarded.notice')}
        </Notice>
      )}
    </>
  )
}
