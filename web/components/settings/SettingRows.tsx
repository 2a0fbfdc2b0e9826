import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { DEFAULT_SETTINGS, LIMITS, type Settings } from '../../../host/contract.ts'
import { Select } from '../controls/Select.tsx'
import { SettingRow } from '../controls/SettingRow.tsx'
import { Switch } from '../controls/Switch.tsx'
import { Section } from '../controls/Section.tsx'

interface Props {
  settings: Settings
  /** The row that follows the switch for checkpoints. */
  checkpointSpace?: ReactNode
  onChange(change: Partial<Settings>): void
}

const CHECK_MINUTES = [1, 2, 5, 10, 20, 30, 60, 120, LIMITS.checkMinutes]

export function SettingRows({ settings, checkpointSpace, onChange }: Props) {
  const { t } = useTranslation()

  const row = (key: keyof Settings) => ({
    label: t(`settings.${key}.label`),
    description: t(`settings.${key}.description`),
    onReset: settings[key] === DEFAULT_SETTINGS[key] ? undefined : () => onChange({ [key]: DEFAULT_SETTINGS[key] }),
  })

  const toggle = (key: Exclude<keyof Settings, 'compactionMode' | 'checkMinutes'>) => (
    <SettingRow {...row(key)}>
      {control => <Switch {...control} checked={settings[key]} onChange={on => onChange({ [key]: on })} />}
    </SettingRow>
  )

  return (
    <>
      <Section title={t('settings.planning')}>
        {toggle('brainstorming')}
        {toggle('unlimitedBudget')}
      </Section>
      <Section title={t('settings.fresh')}>
        {toggle('includeInstructions')}
        {toggle('includeRuntimeContext')}
        {toggle('pausedGoal')}
        {toggle('oneClick')}
      </Section>
      <Section title={t('settings.runs')}>
        <SettingRow {...row('checkMinutes')}>
          {control => (
            <Select
              {...control}
              value={`${settings.checkMinutes}`}
              options={[...new Set([...CHECK_MINUTES, settings.checkMinutes])].map(minutes => ({
                value: `${minutes}`,
                label: t('settings.checkMinutes.value', { minutes }),
              }))}
              onChange={minutes => onChange({ checkMinutes: Number(minutes) })}
            />
          )}
        </SettingRow>
        {toggle('checkpoints')}
        {checkpointSpace}
      </Section>
      <Section title={t('settings.context')}>
        <SettingRow {...row('compactionMode')}>
          {control => (
            <Select
              {...control}
              value={settings.compactionMode}
              options={[
                { value: 'instant', label: t('modes.instant') },
                { value: 'summary', label: t('modes.summary') },
              ]}
              onChange={compactionMode => onChange({ compactionMode })}
            />
          )}
        </SettingRow>
        {toggle('keepPlan')}
      </Section>
    </>
  )
}
