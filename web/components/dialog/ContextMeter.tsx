import { useTranslation } from 'react-i18next'
import shared from '../controls/shared.module.css'
import css from './ContextMeter.module.css'

interface Props {
  label: string
  /** Undefined while it is being worked out, null if it cannot be. */
  tokens: number | null | undefined
  contextWindow: number | null
  /** What a full bar stands for when the window is unknown. */
  largest: number
  upperBound?: boolean
}

/** The context that the executor would start with, against its model's window. */
export function ContextMeter({ label, tokens, contextWindow, largest, upperBound }: Props) {
  const { t } = useTranslation()
  if (typeof tokens !== 'number') {
    return <p className={shared.caption}>{t(tokens === null ? 'meter.unknown' : 'meter.pending')}</p>
  }
  const full = contextWindow ?? Math.max(largest, tokens)
  const amount = t(upperBound ? 'meter.atMost' : 'meter.about', { tokens })
  const text = contextWindow === null ? t('meter.alone', { amount }) : t('meter.of', { amount, contextWindow })
  return (
    <div
      role="meter"
      className={`${shared.caption} ${css.meter}`}
      aria-label={label}
      aria-valuenow={tokens}
      aria-valuemin={0}
      aria-valuemax={Math.max(full, tokens)}
      aria-valuetext={text}
      data-over={tokens > full}
    >
      <meter aria-hidden className={shared.meter} value={tokens} max={full} />
      {text}
    </div>
  )
}
