import { useEffect, useState } from 'react'
import { useTranslation } from 'react-i18next'

/** How long a phase took. With no end yet, it counts along. */
export function Elapsed({ from, to }: { from: number; to: number | null }) {
  const { t, i18n } = useTranslation()
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (to !== null) return
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [to])
  const total = Math.max(0, Math.round(((to ?? now) - from) / 1000))
  const time = { hours: Math.floor(total / 3600), minutes: Math.floor(total / 60) % 60, seconds: total % 60 }
  return (
    <span title={t('runs.startedAt', { time: new Date(from).toLocaleString(i18n.resolvedLanguage) })}>
      {t(`runs.time.${time.hours ? 'hours' : time.minutes ? 'minutes' : 'seconds'}`, time)}
    </span>
  )
}
