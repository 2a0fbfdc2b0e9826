import { useTranslation } from 'react-i18next'
import type { Arrangement, Phasing } from '../../plan/phasing.ts'
import { SettingRow } from '../controls/SettingRow.tsx'
import shared from '../controls/shared.module.css'
import { Switch } from '../controls/Switch.tsx'
import { TokenLimitField } from '../tokens/TokenLimitField.tsx'

interface Props {
  arranged: Arrangement
  onChange(change: Phasing): void
}

/** Whether a plan runs phase by phase, and whether it goes on by itself. */
export function PhaseSwitches({ arranged, onChange }: Props) {
  const { t } = useTranslation()
  const { offer, sittings, phased, automatic, tokenLimit = '' } = arranged
  const { found, obstacle } = offer
  const done = found.filter(phase => phase.done).length
  const summary = [
    done > 0 && t('phasing.done', { done, total: found.filter(phase => !phase.deferred).length }),
    sittings.length > 0 && t('runs.sessions', { count: sittings.length }),
  ]

  const toggle = (key: 'phased' | 'automatic', label: string, description: string) => (
    <SettingRow dense label={label} description={obstacle ? t(`errors.${obstacle.code}`) : description}>
      {control => (
        <Switch {...control} checked={!!arranged[key]} disabled={!!obstacle} onChange={on => onChange({ [key]: on })} />
      )}
    </SettingRow>
  )

  return (
    <div className={shared.stack}>
      {toggle('phased', t('runs.phaseByPhase'), summary.filter(Boolean).join(' · '))}
      {phased && toggle('automatic', t('runs.automatic'), t('runs.automaticHint'))}
      {phased && automatic && (
        <TokenLimitField value={tokenLimit} onChange={typed => onChange({ tokenLimit: typed })} />
      )}
    </div>
  )
}
