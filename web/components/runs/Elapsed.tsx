import { useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Phase } from '../../../host/contract.ts'

/** How long an executor has worked. While it does, this counts along. */
export function Elapsed({ startedAt, worked: { ms, since } }: { startedAt: number; worked: Phase['worked'] }) {
  const { t, i18n } = useTranslation()
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (since === null) return
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [since])
  const total = Math.round((ms + Math.max(0, now - (since ?? now))) / 1000)
  const time = { hours: Math.floor(total / 3600), minutes: Math.floor(total / 60) % 60, seconds: total % 60 }
  return (
    <span title={t('runs.startedAt', { time: new Date(startedAt).toLocaleString(i18n.resolvedLanguage) })}>
      {t(`runs.time.${time.hours ? 'hours' : time.minutes ? 'minutes' : 'seconds'}`, time)}
    </span>
  )
}
