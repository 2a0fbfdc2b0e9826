import { useTranslation } from 'react-i18next'
import { Notice } from '../controls/Notice.tsx'
import { NoticeButton } from './NoticeButton.tsx'

interface Props {
  newDraft: boolean
  /** Another tab has put an edit in use. */
  overtaken: boolean
  /** Why the browser could not store the typing. */
  notKept?: string
  onDropOwn(): void
  onKeepOwn(): void
}

/** What has happened to the plan while the editor held the user's text. */
export function EditorNotices({ newDraft, overtaken, notKept, onDropOwn, onKeepOwn }: Props) {
  const { t } = useTranslation()
  return (
    <>
      {overtaken && (
        <Notice
          tone="warning"
          actions={
            <>
              <NoticeButton onClick={onDropOwn}>{t('editor.takeOther')}</NoticeButton>
              <NoticeButton onClick={onKeepOwn}>{t('editor.keepOwn')}</NoticeButton>
            </>
          }
        >
          {t('editor.overtaken')}
        </Notice>
      )}
      {newDraft && !overtaken && (
        <Notice tone="warning" actions={<NoticeButton onClick={onDropOwn}>{t('editor.takeNewDraft')}</NoticeButton>}>
          {t('editor.newDraft')}
        </Notice>
      )}
      {notKept && <Notice tone="warning">{t('editor.notKept', { reason: notKept })}</Notice>}
    </>
  )
}
