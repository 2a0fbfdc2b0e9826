import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { FieldProblem, MethodInfo, SettingsForm } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import css from './compaction.module.css'
import { Field } from './Field.tsx'
import { Section } from '../controls/Section.tsx'
import { StepRow } from './StepRow.tsx'
import { useLocalized } from './useLocalized.ts'

interface Props {
  settings: SettingsForm
  methods: MethodInfo[]
  problems: FieldProblem[]
  onChange(settings: SettingsForm): void
}

export function Steps({ settings, methods, problems, onChange }: Props): ReactNode {
  const { t } = useTranslation()
  const localized = useLocalized()
  const [announcement, announce] = useState('')
  const methodOf = (id: string): MethodInfo | undefined => methods.find(method => method.id === id)
  // Unsaved settings can outlive the plugin that brought one of their methods.
  const steps = settings.steps.filter(step => methodOf(step.id))

  function move(from: number, to: number): void {
    const step = steps[from]!
    onChange({ ...settings, steps: steps.toSpliced(from, 1).toSpliced(to, 0, step) })
    announce(
      t('compaction.steps.moved', { name: localized(methodOf(step.id)!.name), position: to + 1, total: steps.length }),
    )
  }

  return (
    <Section title={t('compaction.steps.title')} intro={t('compaction.steps.intro')}>
      <ol className={css.steps}>
        {steps.map((step, index) => (
          <StepRow
            key={step.id}
            step={step}
            method={methodOf(step.id)!}
            first={index === 0}
            last={index === steps.length - 1}
            problems={problems}
            onChange={next => onChange({ ...settings, steps: steps.with(index, next) })}
            onMove={by => move(index, index + by)}
          />
        ))}
        <li className={css.step} data-fixed>
          {t('compaction.steps.summary')}
          <p className={shared.caption}>{t('compaction.steps.summaryHint')}</p>
        </li>
      </ol>
      <p className={css.spoken} aria-live="polite">
        {announcement}
      </p>
      <Field
        label={t('compaction.steps.minSaving')}
        description={t('compaction.steps.minSavingHint')}
        value={String(settings.minSavingTokens)}
        problem={problems.find(({ field }) => field === 'minSavingTokens')}
        onChange={minSavingTokens => onChange({ ...settings, minSavingTokens })}
      />
    </Section>
  )
}
