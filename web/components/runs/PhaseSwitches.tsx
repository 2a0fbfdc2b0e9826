import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Failure } from '../../../host/contract.ts'
import { SettingRow } from '../controls/SettingRow.tsx'
import { Switch } from '../controls/Switch.tsx'

interface Props {
  sessions: number
  phased: boolean
  automatic: boolean
  /** Why the plan cannot run phase by phase. */
  obstacle?: Failure | null
  onChange(change: { phased?: boolean; automatic?: boolean }): void
  /** The phases, shown while it is on. */
  children?: ReactNode
}

export function PhaseSwitches({ sessions, phased, automatic, obstacle, onChange, children }: Props) {
  const { t } = useTranslation()
  const on = phased && !obstacle
  const description = obstacle ? t(`errors.${obstacle.code}`) : t('runs.sessions', { count: sessions })
  return (
    <>
      <SettingRow dense label={t('runs.phaseByPhase')} description={description}>
        {control => (
          <Switch {...control} checked={on} disabled={!!obstacle} onChange={checked => onChange({ phased: checked })} />
        )}
      </SettingRow>
      {on && children}
      {on && (
        <SettingRow dense label={t('runs.automatic')} description={t('runs.automaticHint')}>
          {control => (
            <Switch {...control} checked={automatic} onChange={checked => onChange({ automatic: checked })} />
          )}
        </SettingRow>
      )}
    </>
  )
}
