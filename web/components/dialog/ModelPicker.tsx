import { Command } from 'cmdk'
import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import { sameModel, type Catalog, type ModelChoice } from '../../../host/contract.ts'
import { CheckIcon, Input, SearchIcon } from '../../dsh/primitives.tsx'
import { findModel, searchModels, switchModel } from '../../plan/models.ts'
import { effortOptions } from '../../plan/names.ts'
import { SettingRow } from '../controls/SettingRow.tsx'
import { Notice } from '../controls/Notice.tsx'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'
import css from './ModelPicker.module.css'

interface Props {
  catalog: Catalog
  /** The composer's model. */
  current: ModelChoice
  value: ModelChoice
  onChange(value: ModelChoice): void
}

const keyOf = ({ provider, model }: ModelChoice) => JSON.stringify([provider, model])

export function ModelPicker({ catalog, current, value, onChange }: Props) {
  const { t } = useTranslation()
  const [search, setSearch] = useState('')
  const [highlighted, setHighlighted] = useState<string>()
  // Outlasts a visit to a model that lacks it.
  const [wantedEffort, setWantedEffort] = useState(value.effort)
  const providers = searchModels(catalog.providers, search)
  const chosen = findModel(catalog.providers, value)
  const efforts = chosen?.efforts ?? []

  function chooseEffort(effort: string | undefined) {
    setWantedEffort(effort)
    onChange({ ...value, effort })
  }

  return (
    <div className={shared.stack}>
      <Command
        className={css.picker}
        label={t('model.search')}
        shouldFilter={false}
        disablePointerSelection
        vimBindings={false}
        value={highlighted ?? keyOf(value)}
        onValueChange={setHighlighted}
        onBlur={event => event.currentTarget.contains(event.relatedTarget) || setHighlighted(undefined)}
      >
        <Command.Input asChild value={search} onValueChange={setSearch}>
          <Input className={css.search} icon={<SearchIcon size={14} />} placeholder={t('model.search')} />
        </Command.Input>
        <Command.List className={css.list} label={t('model.list')} hidden={providers.length === 0}>
          {providers.map(provider => (
            <Command.Group key={provider.id} value={provider.id} heading={provider.name}>
              {provider.models.map(model => {
                const choice = switchModel(wantedEffort, provider.id, model)
                return (
                  <Command.Item
                    key={model.id}
                    value={keyOf(choice)}
                    className={css.model}
                    aria-checked={sameModel(choice, value)}
                    onSelect={() => onChange(choice)}
                  >
                    <span className={css.name}>{model.name}</span>
                    {sameModel(choice, current) && <span className={shared.caption}> {t('model.current')}</span>}
                    <CheckIcon className={css.check} />
                  </Command.Item>
                )
              })}
            </Command.Group>
          ))}
        </Command.List>
        {providers.length === 0 && (
          <p role="status" className={`${shared.caption} ${css.empty}`}>
            {t('model.noMatch', { model: chosen?.name })}
          </p>
        )}
      </Command>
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
