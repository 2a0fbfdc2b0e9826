import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { PlanStatus, Route } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { effortName, permissionName, shortModelName, startsOnName } from '../../plan/names.ts'
import css from './CardButtons.module.css'

export interface OneClick {
  /** The remembered one. Without it the button is "Approve in new session". */
  route?: Route
  model?: PlanStatus['startsOn']
  /** The id of the permission that a remembered fresh start gets. */
  permission?: string
  disabled: boolean
  /** Something needs a look first. */
  opensDialog?: boolean
  onApprove(): void
}

interface Props {
  oneClick?: OneClick
  onOpen(): void
  /** Warnings, on lines above the buttons. */
  children?: ReactNode
}

/** Our buttons on DSH's review card. */
export function CardButtons({ oneClick, onOpen, children }: Props) {
  const { t } = useTranslation()
  return (
    <>
      <div className={css.warning}>{children}</div>
      <div className={css.row}>
        <Button onClick={onOpen} variant="outline" className={css.button} aria-haspopup="dialog">
          <span>{t('dialog.title')}</span>
        </Button>
        {oneClick && <OneClickButton {...oneClick} />}
      </div>
    </>
  )
}

function OneClickButton({ route, model, permission, disabled, opensDialog, onApprove }: OneClick) {
  const { t } = useTranslation()
  const name = model && shortModelName(model.name)
  const label = route ? t('entry.usual', { model: name }) + (opensDialog ? '…' : '') : t('entry.oneClick')
  const way = route && route !== 'in-place' && t(`routes.${route}.title`)
  const effort = model?.effort && effortName(t, model.effort)
  const allowed = permission && permissionName(t, permission)
  const runsOn = model && t('model.runsOn', { model: startsOnName(t, model) })
  return (
    <Button
      variant="outline"
      className={css.button}
      aria-label={route ? label : t('entry.oneClickName')}
      aria-haspopup={opensDialog ? 'dialog' : undefined}
      title={joined(runsOn, way, allowed)}
      data-detail={joined(allowed, route ? way : name, effort)}
      disabled={disabled}
      onKeyDown={event => event.repeat && event.key !== 'Tab' && event.preventDefault()}
      onClick={onApprove}
    >
      <span>{label}</span>
    </Button>
  )
}

const joined = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ') || undefined
