import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { FieldProblem, SettingsForm, SummaryProvider } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { Select } from '../controls/Select.tsx'
import { SettingRow } from '../controls/SettingRow.tsx'
import { Switch } from '../controls/Switch.tsx'
import { problemOf } from '../../failure.ts'
import { STOCK_THRESHOLD, thresholdsOf } from '../../plan/compaction-form.ts'
import { Section } from '../controls/Section.tsx'
import { Field } from './Field.tsx'
import { Thresholds } from './Thresholds.tsx'

type Settings = SettingsForm['automatic']

interface Props {
  value: Settings
  providers: { data?: SummaryProvider[]; error: Error | null }
  problems: FieldProblem[]
  onChange(value: Settings): void
}

/** Each number, with the value that DSH's presets give it. */
const NUMBERS = [
  ['thresholdPercent', STOCK_THRESHOLD],
  ['retainPercent', 16],
  ['retries', 1],
] as const

const keyOf = (model: Settings['summaryModel']): string =>
  JSON.stringify(model && { provider: model.provider, model: model.model })

export function Automatic({ value, providers, problems, onChange }: Props): ReactNode {
  const { t } = useTranslation()
  const chosen = value.summaryModel
  const models = [
    { value: keyOf(null), label: t('compaction.automatic.modelDefault') },
    ...(providers.data ?? []).flatMap(provider =>
      provider.models.map(model => ({
        value: keyOf({ provider: provider.id, model: model.id }),
        label: `${model.name} · ${provider.name}`,
      })),
    ),
  ]
  if (chosen && !models.some(model => model.value === keyOf(chosen))) {
    models.push({ value: keyOf(chosen), label: `${chosen.model} · ${chosen.provider}` })
  }

  return (
    <Section title={t('compaction.automatic.title')} intro={t('compaction.automatic.intro')}>
      <SettingRow label={t('compaction.automatic.enabled')} description={t('compaction.automatic.enabledHint')}>
        {control => (
          <Switch {...control} checked={value.enabled} onChange={enabled => onChange({ ...value, enabled })} />
        )}
      </SettingRow>
      {NUMBERS.map(([key, stock]) => (
        <Field
          key={key}
          label={t(`compaction.automatic.${key}`)}
          description={t(`compaction.automatic.${key}Hint`)}
          value={String(value[key] ?? '')}
          placeholder={String(stock)}
          problem={problems.find(({ field }) => field === `automatic.${key}`)}
          onChange={text => onChange({ ...value, [key]: text })}
        >
          {key === 'thresholdPercent' && value.enabled && (
            <Thresholds thresholds={thresholdsOf(value[key], providers.data ?? [])} />
          )}
        </Field>
      ))}
      <SettingRow label={t('compaction.automatic.model')}>
        {control => (
          <Select
            {...control}
            value={keyOf(chosen)}
            options={models}
            onChange={key => onChange({ ...value, summaryModel: JSON.parse(key) })}
          />
        )}
      </SettingRow>
      {providers.error && <ProblemNotice tone="warning" problem={problemOf(providers.error)} />}
      {providers.data?.map(
        ({ id, name, failure }) =>
          failure !== null && (
            <Notice key={id} tone="warning">
              {t('compaction.automatic.modelsFailed', { name, failure })}
            </Notice>
          ),
      )}
    </Section>
  )
}
