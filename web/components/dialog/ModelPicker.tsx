import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Catalog, ModelChoice } from '../../../host/contract.ts'
import { findModel, switchModel } from '../../plan/models.ts'
import { effortOptions } from '../../plan/names.ts'
import { SettingRow } from '../controls/SettingRow.tsx'
import { Notice } from '../controls/Notice.tsx'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'
import { ModelList } from './ModelList.tsx'

interface Props {
  catalog: Catalog
  /** The composer's model. */
  current: ModelChoice
  value: ModelChoice
  onChange(value: ModelChoice): void
}

export function ModelPicker({ catalog, current, value, onChange }: Props) {
  const { t } = useTranslation()
  // Outlasts a visit to a model that lacks it.
  const [wantedEffort, setWantedEffort] = useState(value.effort)
  const efforts = findModel(catalog.providers, value)?.efforts ?? []

  function chooseEffort(effort: string | undefined) {
    setWantedEffort(effort)
    onChange({ ...value, effort })
  }

  return (
    <div className={shared.stack}>
      <ModelList
        providers={catalog.providers}
        current={current}
        value={value}
        onChoose={(provider, model) => onChange(switchModel(wantedEffort, provider, model))}
      />
      {catalog.failures.map(({ id, name, detail }) => (
        <Notice key={id} tone="warning">
          {t('model.providerFailed', { name, detail })}
        </Notice>
      ))}
      <SettingRow dense label={t('model.effort')}>
        {control => (
          <Select
            {...control}
            value={value.effort ?? ''}
            disabled={efforts.length === 0}
            options={effortOptions(t, efforts)}
            onChange={effort => chooseEffort(effort || undefined)}
          />
        )}
      </SettingRow>
    </div>
  )
}
