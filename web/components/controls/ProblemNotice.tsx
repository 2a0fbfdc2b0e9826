import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Problem } from '../../failure.ts'
import { Notice } from './Notice.tsx'
import shared from './shared.module.css'

interface Props {
  problem: Problem
  tone?: 'info' | 'warning' | 'error'
  /** Says what state the problem has left things in. */
  title?: string
  actions?: ReactNode
}

/** What went wrong and what to do next, then whatever DSH or the provider said. */
export function ProblemNotice({ problem, tone = 'error', title, actions }: Props) {
  const { t } = useTranslation()
  const { code, detail, limit, actual } = problem
  const isDetailWorded = t(`errors.${code}`, { skipInterpolation: true }).includes('{{detail}}')
  return (
    <Notice tone={tone} actions={actions}>
      {title && <p className={shared.heading}>{title}</p>}
      <p data-code={code}>{t(`errors.${code}`, { limit, actual, detail })}</p>
      {detail && !isDetailWorded && <p className={shared.caption}>{detail}</p>}
    </Notice>
  )
}
