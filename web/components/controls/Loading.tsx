import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { problemOf } from '../../failure.ts'
import { ProblemNotice } from './ProblemNotice.tsx'
import { Progress } from './Progress.tsx'

/** Stands in for something that has not come yet, or that failed to. */
export function Loading({ query }: { query: { error: Error | null; refetch(): unknown } }) {
  const { t } = useTranslation()
  if (!query.error)
    return (
      <div>
        <Progress>{t('common.loading')}</Progress>
      </div>
    )
  const retry = (
    <Button size="sm" variant="outline" onClick={() => query.refetch()}>
      {t('common.tryAgain')}
    </Button>
  )
  return (
    <div>
      <ProblemNotice problem={problemOf(query.error)} actions={retry} />
    </div>
  )
}
