import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { DialogBody, DialogFooter, DialogFrame } from '../controls/DialogFrame.tsx'
import css from './runs.module.css'

export function ConfirmEnd({ onConfirm, onClose }: { onConfirm(): void; onClose(): void }) {
  const { t } = useTranslation()
  return (
    <DialogFrame narrow title={t('runs.end.confirm')} closeLabel={t('common.close')} onClose={onClose}>
      <DialogBody>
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
