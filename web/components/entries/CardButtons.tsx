import type { TFunction } from 'i18next'
import { type ReactNode, useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { PlanStatus, Route } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import type { CardCheck } from '../../plan/card-check.ts'
import { effortName, permissionName, shortModelName, startsOnName } from '../../plan/names.ts'
import css from './CardButtons.module.css'
import { OneClickCheck } from './OneClickCheck.tsx'

export interface OneClick {
  /** The remembered one. Without it the button is "Approve in new session". */
  route?: Route
  model?: PlanStatus['startsOn']
  /** The id of the permission that a remembered fresh start gets. */
  permission?: string
  check?: CardCheck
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
  const checkId = useId()
  return (
    <>
      <div className={css.warning}>{children}</div>
      {oneClick?.check && <OneClickCheck {...oneClick.check} id={checkId} button={labelOf(t, oneClick)} />}
      <div className={css.row}>
        <Button onClick={onOpen} variant="outline" className={css.button} aria-haspopup="dialog">
          <span>{t('dialog.title')}</span>
        </Button>
        {oneClick && <OneClickButton {...oneClick} checkId={checkId} />}
      </div>
    </>
  )
}

function labelOf(t: TFunction, { route, model, opensDialog }: OneClick) {
  if (!route) return t('entry.oneClick')
  return t('entry.usual', { model: model && shortModelName(model.name) }) + (opensDialog ? '…' : '')
}

function OneClickButton({ checkId, ...oneClick }: OneClick & { checkId: string }) {
  const { route, model, permission, check, disabled, opensDialog, onApprove } = oneClick
  const { t } = useTranslation()
  const name = model && shortModelName(model.name)
  const label = labelOf(t, oneClick)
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
      aria-describedby={check && checkId}
      title={joined(runsOn, way, allowed, ...(check?.commands ?? []))}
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
