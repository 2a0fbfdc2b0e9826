import { useId } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import { RunsOn } from '../dialog/RunsOn.tsx'

interface Props {
  /** What the native Approve would leave behind. */
  waiting?: 'edit' | 'comments' | 'typing' | 'unreadable' | 'note'
  /** Absent while the setting is off. It starts `model`, or opens the dialog where something needs a look first. */
  oneClick?: { disabled: boolean; model?: string; opensDialog?: boolean; onApprove(): void }
  onOpen(): void
}

/** Our buttons on DSH's review card. */
export function CardButtons({ waiting, oneClick, onOpen }: Props) {
  const { t } = useTranslation()
  const modelId = useId()
  const label = waiting && t(waiting === 'note' ? 'note.waiting' : `waiting.${waiting}`)
  const look = { variant: 'outline', className: shared.fitting } as const
  return (
    <>
      <Button
        {...look}
        aria-haspopup="dialog"
        aria-label={t('dialog.title')}
        title={label && `${label}. ${t(waiting === 'note' ? 'note.waitingHint' : 'waiting.hint')}`}
        onClick={onOpen}
      >
        {t('dialog.title')}
        {label && <span className={shared.tag}>{label}</span>}
      </Button>
      {oneClick && (
        <Button
          {...look}
          aria-label={t('entry.oneClickName')}
          aria-haspopup={oneClick.opensDialog ? 'dialog' : undefined}
          aria-describedby={oneClick.model && modelId}
          disabled={oneClick.disabled}
          onKeyDown={event => event.repeat && event.key !== 'Tab' && event.preventDefault()}
          onClick={oneClick.onApprove}
        >
          {t('entry.oneClick')}
        </Button>
      )}
      {oneClick?.model && <RunsOn id={modelId} model={oneClick.model} />}
    </>
  )
}
