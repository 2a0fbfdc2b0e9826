import { useId } from 'react'
import { useTranslation } from 'react-i18next'
import { CopyButton } from '../controls/CopyButton.tsx'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import css from './LeftBehind.module.css'
import { NoticeButton } from './NoticeButton.tsx'

interface Props {
  what: 'edit' | 'typing' | 'comments' | 'note'
  text: string
  busy?: boolean
  /** Absent if the plan runs in another session, and for typing, which may be half a thought. */
  onSend?: () => void
  onDiscard(): void
}

/** Words that the plan started without, as after the native Approve. */
export function LeftBehind({ what, text, busy, onSend, onDiscard }: Props) {
  const { t } = useTranslation()
  const heading = useId()
  return (
    <Notice tone="warning">
      <div className={shared.stack}>
        <p id={heading} className={shared.heading}>
          {t(`leftBehind.${what}`)}
        </p>
        <Verbatim className={css.text} role="region" aria-labelledby={heading} tabIndex={0} text={text} />
        {!onSend && <p className={shared.caption}>{t('leftBehind.pasteHint')}</p>}
        <div className={shared.row}>
          {onSend && what !== 'typing' && (
            <NoticeButton disabled={busy} onClick={onSend}>
              {t(`leftBehind.${what}Send`)}
            </NoticeButton>
          )}
          <NoticeButton disabled={busy} onClick={onDiscard}>
            {t(`leftBehind.${what}Discard`)}
          </NoticeButton>
          <CopyButton label={t(`leftBehind.${what}Copy`)} text={text} />
        </div>
      </div>
    </Notice>
  )
}
