import type { ButtonHTMLAttributes, ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Standing } from '../../../host/contract.ts'
import { Button, LinkIcon, PlanIcon, Spinner, WarningIcon } from '../../dsh/primitives.tsx'
import css from './HeaderButtons.module.css'

interface Props {
  sessionId: string
  /** Undefined when there is no plan, or the review card speaks for it. */
  standing: Standing | undefined
  keepingPlan: boolean
  onOpenDialog(): void
  onOpenSession(sessionId: string): void
  onRetry(): void
  onRelease(): void
}

/** On a narrow screen only its icon shows. */
function Chip({ label, ...props }: ButtonHTMLAttributes<HTMLButtonElement> & { label: string; icon: ReactNode }) {
  return <Button size="sm" aria-label={label} title={label} {...props}><span className={css.label}>{label}</span></Button>
}

export function HeaderButtons({ sessionId, standing, keepingPlan, onOpenDialog, onOpenSession, onRetry, onRelease }: Props) {
  const { t } = useTranslation()
  const opensDialog = { 'aria-haspopup': 'dialog', onClick: onOpenDialog } as const
  const state = standing?.state
  const elsewhere = standing?.state === 'executed' && standing.sessionId !== sessionId ? standing.sessionId : undefined
  return (
    <span className={css.buttons}>
      {(state === 'pending' || state === 'reopenable') && <Chip {...opensDialog} icon={<PlanIcon />} label={t('dialog.title')} />}
      {standing?.state === 'working' && <Chip {...opensDialog} icon={<Spinner />} label={t(`progress.${standing.phase}`)} />}
      {(state === 'stalled' || state === 'uncertain') && (
        <>
          <Chip {...opensDialog} icon={<WarningIcon className={css.warning} />} label={t(`standing.${state}`)} />
          <Button size="sm" variant="primary" className={css.retry} onClick={onRetry}>{t('standing.retry')}</Button>
        </>
      )}
      {elsewhere && <Chip icon={<LinkIcon />} label={t('standing.open')} onClick={() => onOpenSession(elsewhere)} />}
      {keepingPlan && (
        <Button size="sm" className={css.release} title={t('entry.releaseHint')} icon={<PlanIcon />} onClick={onRelease}>
          {t('entry.release')}
        </Button>
      )}
    </span>
  )
}
