import { useTranslation } from 'react-i18next'
import { CopyButton } from '../controls/CopyButton.tsx'
import { Notice } from '../controls/Notice.tsx'
import { NoticeButton } from './NoticeButton.tsx'

interface Props {
  what: 'edit' | 'typing' | 'comments'
  text: string
  onDiscard?(): void
}

/** Words that the plan started without, as after the native Approve. */
export function LeftBehind({ what, text, onDiscard }: Props) {
  const { t } = useTranslation()
  const actions = (
    <>
      <CopyButton label={t(`leftBehind.${what}Copy`)} text={text} />
      {onDiscard && <NoticeButton onClick={onDiscard}>{t('unusedEdit.discard')}</NoticeButton>}
    </>
  )
  return (
    <Notice tone="warning" actions={actions}>
      {t(`leftBehind.${what}`)}
    </Notice>
  )
}
