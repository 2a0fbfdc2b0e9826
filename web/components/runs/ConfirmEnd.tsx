import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { DialogBody, DialogFooter, DialogFrame } from '../controls/DialogFrame.tsx'
import css from './runs.module.css'

interface Props {
  /** The run has an undo that is not finished. */
  undoing?: boolean
  onConfirm(): void
  onClose(): void
}

export function ConfirmEnd({ undoing, onConfirm, onClose }: Props) {
  const { t } = useTranslation()
  return (
    <DialogFrame narrow title={t('runs.end.confirm')} closeLabel={t('common.close')} onClose={onClose}>
      <DialogBody>
        {undoing && <p className={css.quiet}>{t('runs.end.givesUpUndo')}</p>}
        <p className={css.quiet}>{t('runs.end.warning')}</p>
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>{t('common.cancel')}</Button>
        <Button variant="primary" onClick={onConfirm}>
          {t('runs.end.confirm')}
        </Button>
      </DialogFooter>
    </DialogFrame>
  )
}
