import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Problem } from '../../failure.ts'
import { Notice } from './Notice.tsx'
import shared from './shared.module.css'

interface Props {
  problem: Problem
  tone?: 'warning' | 'error'
  actions?: ReactNode
}

/** What went wrong and what to do next, then whatever DSH or the provider said. */
export function ProblemNotice({ problem, tone = 'error', actions }: Props) {
  const { t } = useTranslation()
  const { code, detail } = problem
  return (
    <Notice tone={tone} actions={actions}>
      <p>{code}{t('common.tryAgain')}</p>
      {detail && <p className={shared.caption}>{detail}</p>}
    </Notice>
  )
}
