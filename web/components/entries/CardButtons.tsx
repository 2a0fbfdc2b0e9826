import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'

interface Props {
  compact?: boolean
  /** Absent while the setting is off. */
  oneClick?: { disabled: boolean; onApprove(): void }
  onOpen(): void
}

/** Our buttons on DSH's review card. */
export function CardButtons({ compact, oneClick, onOpen }: Props) {
  const { t } = useTranslation()
  const look = compact ? { size: 'sm' } as const : { variant: 'outline' } as const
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
