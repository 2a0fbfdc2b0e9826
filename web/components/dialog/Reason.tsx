import { useTranslation } from 'react-i18next'
import type { Advice } from '../../plan/advice.ts'
import type { Forecast } from '../../plan/forecast.ts'

interface Props {
  advice: Advice
  forecast: Forecast
}

/** Why a way is recommended, in one sentence with the numbers that decided it. */
export function Reason({ advice: { way, reason, burden, caveat }, forecast }: Props) {
  const { t } = useTranslation()
  const { tokens, cached, contextWindow, threshold, plan } = forecast
  const after = way !== 'phases' && tokens[way]
  const numbers = { tokens: tokens['in-place'], after, cached, contextWindow, threshold, plan }
  const why = t(`advice.reasons.${reason}`, { ...numbers, burden: burden && t(`advice.burdens.${burden}`, numbers) })
  const whole = caveat ? t(`advice.caveats.${caveat}`, { ...numbers, reason: why }) : why
  return <span>{t('advice.line', { way: t(`advice.ways.${way}`), reason: whole })}</span>
}
