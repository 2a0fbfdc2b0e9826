import { useTranslation } from 'react-i18next'
import shared from '../controls/shared.module.css'
import css from './ContextMeter.module.css'

interface Props {
  label: string
  /** Null if it cannot be worked out. */
  tokens: number | null
  /** The part of `tokens` that the provider has probably cached. */
  cached?: number
  /** The largest of the bars that this one is compared with. */
  largest: number
  /** Null unless it is known and matters. */
  contextWindow: number | null
  guess?: boolean
}

/** The context that the executor would start with, on a scale that all routes share. */
export function ContextMeter({ label, tokens, cached = 0, largest, contextWindow, guess }: Props) {
  const { t } = useTranslation()
  if (tokens === null) return <p className={shared.caption}>{t('meter.unknown')}</p>
  const full = Math.max(largest, tokens, contextWindow ?? 0)
  const share = (part: number) => `${(100 * part) / full}%`
  const amount = contextWindow === null ? t('meter.alone', { tokens }) : t('meter.of', { tokens, contextWindow })
  const text = t(guess ? 'meter.guess' : cached > 0 ? 'meter.cached' : 'meter.anew', { amount, cached })
  return (
    <div
      role="meter"
      className={`${shared.caption} ${css.meter}`}
      aria-label={label}
      aria-valuenow={tokens}
      aria-valuemin={0}
      aria-valuemax={full}
      aria-valuetext={text}
      data-over={tokens > (contextWindow ?? Infinity)}
      data-guess={guess}
    >
      <span className={css.track}>
        <span className={css.cached} style={{ width: share(cached) }} />
        <span className={css.anew} style={{ width: share(tokens - cached) }} />
        {contextWindow !== null && <span className={css.window} style={{ left: share(contextWindow) }} />}
      </span>
      {text}
    </div>
  )
}
