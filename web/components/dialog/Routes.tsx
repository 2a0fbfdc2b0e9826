import { useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { CompactionMode, Estimate, Feature, Model, Route, Unavailable } from '../../../host/contract.ts'
import { advise } from '../../plan/advice.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { ContextMeter } from './ContextMeter.tsx'
import { RouteCard } from './RouteCard.tsx'
import css from './Routes.module.css'

interface Props {
  /** Undefined while it loads, null if there is none. */
  estimate: Estimate | null | undefined
  model: Model
  modelChanged: boolean
  historyHasImages: boolean
  mode: CompactionMode
  unavailable: Unavailable[]
  /** This text has run already, so no route is recommended. */
  ranBefore?: boolean
  disabled: boolean
  onModeChange(mode: CompactionMode): void
  onChoose(route: Route): void
}

const MODES = ['instant', 'summary'] as const

/** The three ways to run the plan, each with its cost, and which of them we would take. */
export function Routes({ estimate, model, modelChanged, historyHasImages, mode, unavailable, ...props }: Props) {
  const { t } = useTranslation()
  const radioGroup = useId()
  const { contextWindow } = model
  const imagesInTheWay = historyHasImages && !model.takesImages
  const tokens = estimate && { 'in-place': estimate.inPlace, compact: estimate[mode], fresh: estimate.fresh }
  const advice = tokens && !props.ranBefore ? advise({ tokens, contextWindow, modelChanged, imagesInTheWay }) : undefined

  function card(route: Route, feature: Feature, description: string) {
    const lack = unavailable.find(entry => entry.feature === feature)
    return {
      route,
      description: lack ? t('routes.unavailable', { missing: lack.missing }) : description,
      recommended: advice?.route === route,
      primary: !props.ranBefore && (advice?.route ?? 'in-place') === route,
      disabled: props.disabled || lack !== undefined,
      onChoose: () => props.onChoose(route),
      meter: !lack && (
        <ContextMeter
          label={t(`routes.${route}.meter`)}
          tokens={tokens && tokens[route]}
          contextWindow={contextWindow}
          largest={estimate?.inPlace ?? 0}
          upperBound={route === 'compact' && mode === 'summary'}
        />
      ),
    }
  }

  function describeCompaction() {
    if (mode === 'summary') return t('routes.compact.summary')
    if (!estimate?.instant) return t('routes.compact.instant')
    return estimate.instant < estimate.inPlace
      ? t('routes.compact.instantSaves', { before: estimate.inPlace, after: estimate.instant })
      : t('routes.compact.instantIdle')
  }

  const modes = (
    <div role="radiogroup" aria-label={t('modes.label')} className={css.modes}>
      {MODES.map(option => (
        <label key={option} className={shared.choice}>
          <input type="radio" name={radioGroup} checked={mode === option} onChange={() => props.onModeChange(option)} />
          {t(`modes.${option}`)}
        </label>
      ))}
    </div>
  )

  return (
    <div className={shared.stack}>
      {estimate && contextWindow !== null && estimate.inPlace > contextWindow && (
        <Notice tone="warning">{t('advice.doesNotFit', { model: model.name })}</Notice>
      )}
      {imagesInTheWay && <Notice tone="warning">{t('errors.history-has-images')}</Notice>}
      <RouteCard {...card('in-place', 'review', t('routes.in-place.description'))} />
      <RouteCard {...card('compact', mode, describeCompaction())} options={modes} />
      <RouteCard {...card('fresh', 'fresh', t('routes.fresh.description'))} />
      <p className={`${shared.caption} ${css.reason}`} aria-live="polite">
        {advice && t('advice.line', { route: t(`routes.${advice.route}.title`), reason: t(`advice.${advice.reason}`) })}
      </p>
    </div>
  )
}
