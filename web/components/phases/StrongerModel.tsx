import { useTranslation } from 'react-i18next'
import { type Catalog, type ModelChoice, sameModel } from '../../../host/contract.ts'
import { findModel, including, switchModel } from '../../plan/models.ts'
import { effortOptions } from '../../plan/names.ts'
import { Select } from '../controls/Select.tsx'
import { SettingRow } from '../controls/SettingRow.tsx'

interface Props {
  providers: Catalog['providers']
  value: ModelChoice | null
  onChange(value: ModelChoice | null): void
}

/** The model for one more attempt at a phase whose check keeps failing. */
export function StrongerModel({ providers: listed, value, onChange }: Props) {
  const { t } = useTranslation()
  const providers = value ? including(listed, value) : listed
  const isAmbiguous = (name: string) =>
    providers.filter(({ models }) => models.some(model => model.name === name)).length > 1
  const options = providers.flatMap(provider =>
    provider.models.map(model => ({
      choice: switchModel(value?.effort, provider.id, model),
      label: isAmbiguous(model.name) ? `${model.name} · ${provider.name}` : model.name,
    })),
  )
  const efforts = value ? findModel(providers, value)!.efforts : []
  return (
    <>
      <SettingRow dense label={t('phasing.stronger')} description={t('phasing.strongerHint')}>
        {control => (
          <Select
            {...control}
            value={value ? `${options.findIndex(({ choice }) => sameModel(choice, value))}` : ''}
            options={[
              { value: '', label: t('phasing.noStronger') },
              ...options.map(({ label }, index) => ({ value: `${index}`, label })),
            ]}
            onChange={index => onChange(index ? options[Number(index)]!.choice : null)}
          />
        )}
      </SettingRow>
      {value && efforts.length > 0 && (
        <SettingRow dense label={t('phasing.strongerEffort')}>
          {control => (
            <Select
              {...control}
              value={value.effort ?? ''}
              options={effortOptions(t, efforts)}
              onChange={effort => onChange({ ...value, effort: effort || undefined })}
            />
          )}
        </SettingRow>
      )}
    </>
  )
}
