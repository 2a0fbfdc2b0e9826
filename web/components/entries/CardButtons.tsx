import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  /** What the native Approve would leave behind. */
  waiting?: 'edit' | 'comments' | 'typing' | 'unreadable'
  /** Absent while the setting is off. */
  oneClick?: { disabled: boolean; onApprove(): void }
  onOpen(): void
}

/** Our buttons on DSH's review card. */
export function CardButtons({ waiting, oneClick, onOpen }: Props) {
  const { t } = useTranslation()
  const look = { variant: 'outline', className: shared.fitting } as const
  return (
    <>
      <Button
        {...look}
        aria-haspopup="dialog"
        aria-label={t('dialog.title')}
        title={waiting && `${t(`waiting.${waiting}`)}. ${t('waiting.hint')}`}
        onClick={onOpen}
      >
        {t('dialog.title')}
        {waiting && <span className={shared.tag}>{t(`waiting.${waiting}`)}</span>}
      </Button>
      {oneClick && (
        <Button
          {...look}
          aria-label={t('entry.oneClickName')}
          disabled={oneClick.disabled}
          onKeyDown={event => event.repeat && event.key !== 'Tab' && event.preventDefault()}
          onClick={oneClick.onApprove}
        >
          {t('entry.oneClick')}
        </Button>
      )}
    </>
  )
}
