import { useEffect, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import { PlanIcon } from '../../dsh/primitives.tsx'
import css from './plans.module.css'

/** The sidebar entry's icon, with how many runs need the user. */
export function CountedIcon({ size, count }: { size?: number; count: number }) {
  const { t } = useTranslation()
  const icon = useRef<HTMLSpanElement>(null)
  const description = count > 0 ? t('plans.needYou', { count }) : ''
  // DSH draws the button, and hides its icon from screen readers.
  useEffect(() => icon.current!.closest('button')?.setAttribute('aria-description', description), [description])
  return (
    <span ref={icon} className={css.icon}>
      <PlanIcon size={size} />
      {count > 0 && <span className={css.count}>{count}</span>}
    </span>
  )
}
