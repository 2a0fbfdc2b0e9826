import type { ComponentProps, ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Standing } from '../../../host/contract.ts'
import { Button, LinkIcon, PlanIcon, Spinner, WarningIcon } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import { RunsOn } from '../dialog/RunsOn.tsx'
import css from './HeaderButtons.module.css'

interface Props {
  sessionId: string
  /** Undefined when there is no plan, or the review card speaks for it. */
  standing: Standing | undefined
  keepingPlan: boolean
  /** The session that handed its plan to this one. */
  plannerId?: string
  /** That plan never arrived. */
  planMissing?: boolean
  /** The model that Retry starts, by name. */
  retryModel?: string
  /** The words that the plan started without. */
  unsent?: ('edit' | 'comments' | 'note')[]
  /** The plan started on another model than the one that the user chose. */
  modelUnused?: boolean
  summaryFailed?: boolean
  /** The plan started while the editor held typing. */
  typingLeft?: boolean
  onOpenDialog(): void
  onOpenSession(sessionId: string): void
  onRetry(): void
  onRelease(): void
  /** The state of a run, which comes first. */
  children?: ReactNode
}

const Chip = (props: ComponentProps<typeof Button>) => (
  <Button size="sm" variant="outline" className={shared.fitting} {...props} />
)

export function HeaderButtons({
  sessionId,
  standing,
  keepingPlan,
  plannerId,
  planMissing,
  retryModel,
  unsent = [],
  modelUnused,
  summaryFailed,
  typingLeft,
  children,
  ...actions
}: Props) {
  const { onOpenDialog, onOpenSession, onRetry, onRelease } = actions
  const { t, i18n } = useTranslation()
  const opensDialog = { 'aria-haspopup': 'dialog', 'onClick': onOpenDialog } as const
  const warning = <WarningIcon className={css.warning} />
  const state = standing?.state
  const elsewhere = standing?.state === 'executed' && standing.sessionId !== sessionId ? standing.sessionId : undefined
  const things = new Intl.ListFormat(i18n.resolvedLanguage).format(unsent.map(one => t(`leftBehind.things.${one}`)))
  const warnings = [
    unsent.length > 0 && t('leftBehind.unsent', { things: things.charAt(0).toUpperCase() + things.slice(1) }),
    typingLeft && t('leftBehind.typingUnused'),
    modelUnused && t('leftBehind.modelUnused'),
    summaryFailed && t('leftBehind.summaryFailed'),
  ].filter(label => typeof label === 'string')
  return (
    <div className={css.buttons}>
      {children}
      {(state === 'pending' || state === 'reopenable') && (
        <Chip {...opensDialog} icon={<PlanIcon />}>
          {t('dialog.title')}
        </Chip>
      )}
      {standing?.state === 'working' && (
        <Chip {...opensDialog} icon={<Spinner />}>
          {t(`progress.${standing.stage}`)}
        </Chip>
      )}
      {(state === 'stalled' || state === 'uncertain') && (
        <>
          <Chip {...opensDialog} icon={warning}>
            {t(`standing.${state}`)}
          </Chip>
          <Chip variant="primary" onClick={onRetry}>
            {t('standing.retry')}
          </Chip>
          {retryModel && <RunsOn model={retryModel} />}
        </>
      )}
      {warnings.map(label => (
        <Chip key={label} {...opensDialog} icon={warning}>
          {label}
        </Chip>
      ))}
      {planMissing && <span className={shared.caption}>{t('runs.planMissing')}</span>}
      {plannerId && (
        <Chip icon={<LinkIcon />} onClick={() => onOpenSession(plannerId)}>
          {t('cards.openSource')}
        </Chip>
      )}
      {elsewhere && (
        <Chip icon={<LinkIcon />} onClick={() => onOpenSession(elsewhere)}>
          {t('standing.open')}
        </Chip>
      )}
      {keepingPlan && (
        <Chip title={t('entry.releaseHint')} icon={<PlanIcon />} onClick={onRelease}>
          {t('entry.release')}
        </Chip>
      )}
    </div>
  )
}
