import { useTranslation } from 'react-i18next'
import type { Advice } from '../../plan/advice.ts'
import type { Forecast } from '../../plan/forecast.ts'

interface Props {
  advice: Advice
  forecast: Forecast
}

/** Why a way is recommended, in one sentence with the numbers that decided it. */
export function Reason({ advice: { way, reason, burden }, forecast: { tokens, cached, contextWindow, plan } }: Props) {
  const { t } = useTranslation()
  const numbers = { tokens: tokens['in-place'], after: way !== 'phases' && tokens[way], cached, contextWindow, plan }
  const why = t(`advice.reasons.${reason}`, { ...numbers, burden: burden && t(`advice.burdens.${burden}`, numbers) })
  return <span>{t('advice.line', { way: t(`advice.ways.${way}`), reason: why })}</span>
}
