import { useTranslation } from 'react-i18next'
import type { FreshOptions, Preset, Preview } from '../../../host/contract.ts'
import { presetName } from '../../plan/names.ts'
import { SettingRow } from '../controls/SettingRow.tsx'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'
import { Switch } from '../controls/Switch.tsx'
import { EarlierMessages } from './EarlierMessages.tsx'

interface Props {
  presets: Preset[]
  /** Undefined until the first preview has come. */
  preview: Pick<Preview, 'instructions' | 'runtimeContextApplies' | 'earlier' | 'images' | 'skills'> | undefined
  value: FreshOptions
  onChange(change: FreshOptions): void
}

type SwitchKey = 'unlimitedBudget' | 'includeRuntimeContext' | 'includeInstructions' | 'includeImages' | 'includeSkills'

/** What a fresh session is made of. */
export function FreshChoices({ presets, preview, value, onChange }: Props) {
  const { t } = useTranslation()

  const toggle = (key: SwitchKey, detail?: string) => (
    <SettingRow dense label={t(`fresh.${key}`)} description={detail}>
      {control => <Switch {...control} checked={value[key] !== false} onChange={on => onChange({ [key]: on })} />}
    </SettingRow>
  )

  function describeInstructions({ count, chars, queued }: Preview['instructions']) {
    const size = t('fresh.instructionsSize', { count, chars })
    return queued > 0 && !value.includeInstructions ? `${size} · ${t('fresh.queuedStillGo')}` : size
  }

  return (
    <div className={shared.stack}>
      {presets.length > 0 && (
        <SettingRow dense label={t('fresh.preset')}>
          {control => (
            <Select
              {...control}
              value={value.preset ?? ''}
              options={presets.map(preset => {
                const name = preset.builtIn ? presetName(t, preset.id, preset.name) : preset.name
                const disabled = preset.broken !== null
                return { value: preset.id, label: disabled ? t('fresh.brokenPreset', { name }) : name, disabled }
              })}
              onChange={preset => onChange({ preset })}
            />
          )}
        </SettingRow>
      )}
      {toggle('unlimitedBudget')}
      {preview?.runtimeContextApplies && toggle('includeRuntimeContext')}
      {toggle('includeInstructions', preview && describeInstructions(preview.instructions))}
      {!!preview?.skills.length && toggle('includeSkills', preview.skills.join(', '))}
      {!!preview?.images.length && toggle('includeImages', t('fresh.imageCount', { count: preview.images.length }))}
      {!!preview?.earlier.length && (
        <EarlierMessages
          title={t('fresh.earlier')}
          utterances={preview.earlier}
          ticked={value.earlier ?? preview.earlier.filter(({ ticked }) => ticked).map(({ id }) => id)}
          onChange={earlier => onChange({ earlier })}
        />
      )}
    </div>
  )
}
