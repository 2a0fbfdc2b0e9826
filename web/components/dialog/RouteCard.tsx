import { useId, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Route } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import css from './RouteCard.module.css'

interface Props {
  route: Route | 'phases'
  /** What the route does, or why it cannot be taken. */
  description: string
  /** Says that it is recommended. */
  tag?: string
  primary: boolean
  disabled: boolean
  /** Choices that belong to this route. */
  options?: ReactNode
  onChoose(): void
}

export function RouteCard({ route, description, tag, primary, disabled, options, onChoose }: Props) {
  const { t } = useTranslation()
  const id = useId()
  return (
    <div className={css.card} data-route={route} data-recommended={tag !== undefined}>
      <div className={css.title}>
        <h3 className={shared.heading}>{t(`routes.${route}.title`)}</h3>
        {tag && <span className={shared.tag}>{tag}</span>}
      </div>
      {options && <div className={css.options}>{options}</div>}
      <p id={id} className={`${shared.caption} ${css.description}`}>
        {description}
      </p>
      <Button
        className={css.action}
        variant={primary ? 'primary' : 'outline'}
        disabled={disabled}
        aria-describedby={id}
        onClick={onChoose}
      >
        {t(`routes.${route}.action`)}
      </Button>
    </div>
  )
}
