import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'

interface Props {
  /** Absent while the setting is off. */
  oneClick?: { disabled: boolean; onApprove(): void }
  onOpen(): void
}

/** Our buttons on DSH's review card. */
export function CardButtons({ oneClick, onOpen }: Props) {
  const { t } = useTranslation()
  const look = { variant: 'outline', className: shared.fitting } as const
  return (
    <>
      <Button {...look} aria-haspopup="dialog" onClick={onOpen}>{t('dialog.title')}</Button>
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
