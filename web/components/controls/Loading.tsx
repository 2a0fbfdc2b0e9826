import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import { ProblemNotice } from './ProblemNotice.tsx'
import { Progress } from './Progress.tsx'

/** Stands in for something that has not come yet, or that failed to. */
export function Loading({ problem, onRetry }: { problem: Problem | undefined; onRetry(): unknown }) {
  const { t } = useTranslation()
  if (!problem) return <div><Progress>{t('common.loading')}</Progress></div>
  const retry = <Button size="sm" variant="outline" onClick={() => onRetry()}>{t('common.tryAgain')}</Button>
  return <div><ProblemNotice problem={problem} actions={retry} /></div>
}
