import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { CompactionMode } from '../../../host/contract.ts'
import { Disclosure } from '../../dsh/primitives.tsx'
import { crowds } from '../../plan/advice.ts'
import type { Forecast } from '../../plan/forecast.ts'
import shared from '../controls/shared.module.css'
import { ContextMeter } from './ContextMeter.tsx'
import css from './Sizes.module.css'

interface Props {
  forecast: Forecast
  mode: CompactionMode
  /** The bars are drawn only on request. */
  folded: boolean
}

/** What each route's first request would hold, on one scale. */
export function Sizes({ forecast: { tokens, cached, contextWindow }, mode, folded }: Props) {
  const { t } = useTranslation()
  const [open, setOpen] = useState(false)
  const largest = Math.max(...Object.values(tokens).map(size => size ?? 0))
  const routes = [
    ['in-place', tokens['in-place']],
    ['compact', tokens[mode]],
    ['fresh', tokens.fresh],
  ] as const
  const bars = (
    <div className={css.bars}>
      {routes.map(([route, size]) => (
        <div key={route}>
          <span className={shared.caption}>{t(`routes.${route}.title`)}</span>
          <ContextMeter
            label={t(`routes.${route}.meter`)}
            tokens={size}
            cached={route === 'in-place' ? cached : 0}
            largest={largest}
            contextWindow={contextWindow !== null && crowds(largest, contextWindow) ? contextWindow : null}
            guess={route === 'compact' && mode === 'summary'}
          />
        </div>
      ))}
    </div>
  )
  if (!folded) return bars
  return (
    <Disclosure title={t('meter.compare')} open={open} onToggle={() => setOpen(!open)}>
      {bars}
    </Disclosure>
  )
}
