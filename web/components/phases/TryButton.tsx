import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import type { Trials } from '../../hooks/useTrials.ts'

/** It is one button throughout, so that it keeps the focus. */
export function TryButton({ trials: { commands, running, start, stop } }: { trials: Trials }) {
  const { t } = useTranslation()
  if (commands.length === 0) return null
  const isIdle = running === undefined
  return (
    <Button size="sm" variant="outline" title={isIdle ? t('trial.hint') : undefined} onClick={isIdle ? start : stop}>
      {t(isIdle ? 'trial.start' : 'trial.stop')}
    </Button>
  )
}
