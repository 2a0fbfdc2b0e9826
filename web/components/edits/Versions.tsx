import { useTranslation } from 'react-i18next'
import type { PlanDifference, Run } from '../../../host/contract.ts'
import { placedTitle } from '../../plan/runs.ts'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'
import { Difference } from './Difference.tsx'
import css from './edits.module.css'

interface Props {
  run: Run
  /** From 0. */
  version: number
  difference?: PlanDifference
  onChoose(version: number): void
}

/** Chooses among the versions of a run's plan, and says who got the chosen one and what it changed. */
export function Versions({ run, version, difference, onChoose }: Props) {
  const { t, i18n } = useTranslation()
  const timeOf = (at: number) =>
    new Date(at).toLocaleString(i18n.resolvedLanguage, { dateStyle: 'short', timeStyle: 'short' })
  const labels = [
    t('edits.versions.first'),
    ...run.edits.map(({ source, at }, index) => t(`edits.versions.${source}`, { number: index + 2, time: timeOf(at) })),
  ]
  const given = run.phases.filter(({ versions }) => versions.includes(version)).map(phase => placedTitle(run, phase))
  return (
    <div className={`${shared.stack} ${css.versions}`}>
      <div className={shared.row}>
        <Select
          aria-label={t('edits.versions.label')}
          value={`${version}`}
          options={labels.map((label, index) => ({ value: `${index}`, label }))}
          onChange={chosen => onChoose(Number(chosen))}
        />
        <span className={shared.caption}>
          {given.length > 0 ? t('edits.versions.given', { phases: given.join(' · ') }) : t('edits.versions.notGiven')}
        </span>
      </div>
      {difference && (
        <details open>
          <summary>{t('edits.versions.changes', { number: version })}</summary>
          <Difference {...difference} />
        </details>
      )}
    </div>
  )
}
