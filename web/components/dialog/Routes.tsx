import { useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { CompactionMode, DialogData, Feature, Model, Route } from '../../../host/contract.ts'
import { excessOf, hardlyDiffer, type Advice, type Outlook } from '../../plan/advice.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { InstantFiles } from './InstantFiles.tsx'
import { Reason } from './Reason.tsx'
import { RouteCard } from './RouteCard.tsx'
import css from './Routes.module.css'
import { Sizes } from './Sizes.tsx'

interface Props {
  data: Pick<DialogData, 'historyHasImages' | 'phases' | 'ranBefore' | 'unavailable'>
  /** Undefined while it loads, null if there is none. */
  outlook: Outlook | null | undefined
  model: Model
  mode: CompactionMode
  disabled: boolean
  /** The chosen model can continue this session only after a summary. */
  imagesInTheWay?: boolean
  onModeChange(mode: CompactionMode): void
  /** `phases` is the fresh route, phase by phase. */
  onChoose(route: Route | 'phases'): void
}

const MODES = ['instant', 'summary'] as const

const ROUTE_OF: Record<Advice['way'], Route | 'phases'> = {
  'in-place': 'in-place',
  'instant': 'compact',
  'summary': 'compact',
  'fresh': 'fresh',
  'phases': 'phases',
}

/** The routes, what they cost where that matters, and which of them we would take. */
export function Routes({ data, outlook, model, mode, disabled, imagesInTheWay, onModeChange, onChoose }: Props) {
  const { t } = useTranslation()
  const radioGroup = useId()
  const { forecast, advice } = outlook ?? {}
  const inPlace = forecast?.tokens['in-place'] ?? 0
  const quiet = forecast !== undefined && hardlyDiffer(forecast)

  function card(way: Advice['way'], feature: Feature, description: string) {
    const route = ROUTE_OF[way]
    const lack = data.unavailable.find(entry => entry.feature === feature)
    const refused = imagesInTheWay === true && (way === 'in-place' || way === 'instant')
    const idle = way === 'instant' && forecast?.instantHidesNothing === true
    // The card may hold the recommended way without its button leading there.
    const advised = advice && ROUTE_OF[advice.way] === route ? advice.way : undefined
    return {
      route,
      description: lack ? t('routes.unavailable', { missing: lack.missing }) : description,
      tag:
        advised &&
        (advised === way ? t('advice.recommended') : t('advice.recommendedWay', { way: t(`advice.ways.${advised}`) })),
      primary: !data.ranBefore && (advice?.way ?? 'in-place') === way,
      disabled: disabled || refused || idle || lack !== undefined,
      onChoose: () => onChoose(route),
    }
  }

  function describeInPlace() {
    if (quiet) return t('routes.in-place.description')
    return forecast && excessOf(inPlace, forecast) === 'pastThreshold'
      ? t('routes.in-place.pastThreshold', { threshold: forecast.threshold })
      : t(`routes.in-place.${forecast?.cacheMiss ?? 'description'}`)
  }

  function describeCompaction() {
    if (mode === 'summary') return t(`routes.compact.${forecast?.summarySavesNothing ? 'summaryIdle' : 'summary'}`)
    if (forecast?.instantHidesNothing) return t('routes.compact.instantIdle')
    return forecast?.tokens.instant && !quiet
      ? t('routes.compact.instantSaves', { before: inPlace, after: forecast.tokens.instant })
      : t('routes.compact.instant')
  }

  function describePhases({ count: total, done, checked }: NonNullable<DialogData['phases']>) {
    const facts = [
      t('phasing.found', { total }),
      done > 0 && t('phasing.done', { done, total }),
      checked > 0 && t('phasing.withChecks', { checked }),
    ]
    return facts.filter(Boolean).join(' · ')
  }

  const phasesCard = data.phases && <RouteCard {...card('phases', 'fresh', describePhases(data.phases))} />
  // A plan that checks its phases one by one was written to run so. Its overall check counts for the last of them.
  const leadsWithPhases = (data.phases?.checked ?? 0) > 1

  const modes = (
    <div role="radiogroup" aria-label={t('modes.label')} className={css.modes}>
      {MODES.map(option => (
        <label key={option} className={shared.choice}>
          {/* A click on the one that is selected is a choice too, but no change. */}
          <input
            type="radio"
            name={radioGroup}
            checked={mode === option}
            readOnly
            onClick={() => onModeChange(option)}
          />
          {t(`modes.${option}`)}
        </label>
      ))}
    </div>
  )

  return (
    <div className={shared.stack}>
      {inPlace > (model.contextWindow ?? Infinity) && (
        <Notice tone="warning">{t('advice.doesNotFit', { model: model.name })}</Notice>
      )}
      {data.historyHasImages && !model.takesImages && <Notice tone="warning">{t('errors.history-has-images')}</Notice>}
      {forecast?.obstacle === 'thinking' && <Notice tone="warning">{t('advice.thinkingWarning')}</Notice>}
      {leadsWithPhases && phasesCard}
      <RouteCard {...card('in-place', 'review', describeInPlace())} />
      <RouteCard {...card(mode, mode, describeCompaction())} options={modes} />
      <RouteCard {...card('fresh', 'fresh', t('routes.fresh.description'))} />
      {!leadsWithPhases && phasesCard}
      <div className={css.figures}>
        {mode === 'instant' && forecast?.instantFiles && !forecast.instantHidesNothing && (
          <InstantFiles {...forecast.instantFiles} />
        )}
        {forecast ? (
          <Sizes forecast={forecast} mode={mode} folded={quiet} />
        ) : (
          <p className={shared.caption}>{t(outlook === null ? 'meter.unknown' : 'meter.pending')}</p>
        )}
        <p className={shared.caption} aria-live="polite">
          {forecast && advice && !(quiet && advice.way === 'in-place') && (
            <Reason advice={advice} forecast={forecast} />
          )}
        </p>
      </div>
    </div>
  )
}
