import { useTranslation } from 'react-i18next'
import type { Consent } from '../../news/consent.ts'
import { SettingRow } from '../controls/SettingRow.tsx'
import { Switch } from '../controls/Switch.tsx'

export function NotifySwitch({ consent, onChange }: { consent: Consent; onChange(on: boolean): void }) {
  const { t } = useTranslation()
  const hint = consent === 'blocked' || consent === 'unsupported' ? consent : 'hint'
  return (
    <SettingRow dense label={t('plans.notify.label')} description={t(`plans.notify.${hint}`)}>
      {control => (
        <Switch {...control} checked={consent === 'on'} disabled={consent === 'unsupported'} onChange={onChange} />
      )}
    </SettingRow>
  )
}
