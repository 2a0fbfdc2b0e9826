import type { ButtonHTMLAttributes, ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { Button, LinkIcon, PlanIcon, WarningIcon } from '../../dsh/primitives.tsx'
import { Spinner } from '../controls/Progress.tsx'
import css from './HeaderButtons.module.css'

export type HeaderState = 'unexecuted' | 'compacting' | 'starting' | 'stalled' | 'uncertain' | 'elsewhere'

interface Props {
  /** Undefined when there is nothing to say about the plan. */
  state: HeaderState | undefined
  keepingPlan: boolean
  onOpenDialog(): void
  onOpenSession(): void
  onRetry(): void
  onRelease(): void
}

/** On a narrow screen only its icon shows. */
function Chip({ label, ...props }: ButtonHTMLAttributes<HTMLButtonElement> & { label: string; icon: ReactNode }) {
  return <Button size="sm" aria-label={label} title={label} {...props}><span className={css.label}>{label}</span></Button>
}

export function HeaderButtons({ state, keepingPlan, onOpenDialog, onOpenSession, onRetry, onRelease }: Props) {
  const { t } = useTranslation()
  const opensDialog = { 'aria-haspopup': 'dialog', onClick: onOpenDialog } as const
  if (!state && !keepingPlan) return null
  return (
    <span className={css.buttons}>
      {state === 'unexecuted' && <Chip {...opensDialog} icon={<PlanIcon />} label={t('dialog.title')} />}
      {(state === 'compacting' || state === 'starting') && (
        <Chip {...opensDialog} icon={<Spinner />} label={t(`progress.${state}`)} />
      )}
      {(state === 'stalled' || state === 'uncertain') && (
        <>
          <Chip {...opensDialog} icon={<WarningIcon className={css.warning} />} label={t(`standing.${state}`)} />
          <Button size="sm" variant="primary" className={css.retry} onClick={onRetry}>{t('standing.retry')}</Button>
        </>
      )}
      {state === 'elsewhere' && <Chip icon={<LinkIcon />} label={t('standing.open')} onClick={onOpenSession} />}
      {keepingPlan && (
        <Button size="sm" className={css.release} title={t('entry.releaseHint')} icon={<PlanIcon />} onClick={onRelease}>
          {t('entry.release')}
        </Button>
      )}
    </span>
  )
}
