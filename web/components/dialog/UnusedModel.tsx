import { useTranslation } from 'react-i18next'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { NoticeButton } from '../revision/NoticeButton.tsx'

interface Props {
  /** Both models are given by name. */
  chosen: string
  current: string
  busy: boolean
  onSwitch(): void
  onKeep(): void
}

/** The model that the user chose, and that DSH's own Approve passed over. */
export function UnusedModel({ chosen, current, busy, onSwitch, onKeep }: Props) {
  const { t } = useTranslation()
  return (
    <Notice tone="warning">
      <div className={shared.stack}>
        <p className={shared.heading}>{t('leftBehind.model', { chosen, current })}</p>
        <div className={shared.row}>
          <NoticeButton disabled={busy} onClick={onSwitch}>
            {t('leftBehind.modelSwitch')}
          </NoticeButton>
          <NoticeButton disabled={busy} onClick={onKeep}>
            {t('leftBehind.modelKeep')}
          </NoticeButton>
        </div>
      </div>
    </Notice>
  )
}
