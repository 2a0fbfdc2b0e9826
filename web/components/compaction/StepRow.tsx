import { type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { FieldProblem, MethodInfo, SettingsForm } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import { SettingRow } from '../controls/SettingRow.tsx'
import shared from '../controls/shared.module.css'
import { Switch } from '../controls/Switch.tsx'
import { Button, ChevronDownIcon, ChevronUpIcon } from '../../dsh/primitives.tsx'
import css from './compaction.module.css'
import { Field } from './Field.tsx'
import { useLocalized } from './useLocalized.ts'

type Step = SettingsForm['steps'][number]

interface Props {
  step: Step
  method: MethodInfo
  first: boolean
  last: boolean
  problems: FieldProblem[]
  onChange(step: Step): void
  onMove(by: -1 | 1): void
}

export function StepRow({ step, method, first, last, problems, onChange, onMove }: Props): ReactNode {
  const { t } = useTranslation()
  const localized = useLocalized()
  const id = useId()
  const [open, setOpen] = useState(false)
  const name = localized(method.name)
  const labelOf = (action: 'optionsOf' | 'up' | 'down'): string => t(`compaction.steps.${action}`, { name })
  const problemOf = (key: string): FieldProblem | undefined =>
    problems.find(({ field }) => field === `steps.${step.id}.${key}`)
  if (!open && method.options.some(({ key }) => problemOf(key))) setOpen(true)

  return (
    <li className={css.step}>
      <div className={shared.row}>
        <Switch
          id={id}
          aria-describedby={`${id}summary`}
          checked={step.enabled}
          onChange={enabled => onChange({ ...step, enabled })}
        />
        <div className={css.grow}>
          <label htmlFor={id}>{name}</label>
          <p id={`${id}summary`} className={shared.caption}>
            {localized(method.summary)}
          </p>
        </div>
        <div className={css.buttons}>
          <Button size="sm" aria-label={labelOf('optionsOf')} aria-expanded={open} onClick={() => setOpen(!open)}>
            {t('compaction.steps.options')}
          </Button>
          {/* A disabled button would drop the focus when its step reaches an end. */}
          <Button size="sm" aria-label={labelOf('up')} aria-disabled={first} onClick={() => first || onMove(-1)}>
            <ChevronUpIcon />
          </Button>
          <Button size="sm" aria-label={labelOf('down')} aria-disabled={last} onClick={() => last || onMove(1)}>
            <ChevronDownIcon />
          </Button>
        </div>
      </div>
      {method.problem !== null && (
        <Notice tone="warning">{t('compaction.steps.skipped', { name, problem: method.problem })}</Notice>
      )}
      {open && (
        <fieldset className={css.options} aria-label={name}>
          <p className={shared.caption}>{localized(method.details)}</p>
          {method.options.map(({ key, type, label, default: fallback }) => {
            const value = step.options[key] ?? fallback
            const set = (next: string | boolean): void =>
              onChange({ ...step, options: { ...step.options, [key]: next } })
            return type === 'boolean' ? (
              <SettingRow key={key} label={localized(label)}>
                {control => <Switch {...control} checked={value === true} onChange={set} />}
              </SettingRow>
            ) : (
              <Field
                key={key}
                label={localized(label)}
                description={type === 'list' ? t('compaction.steps.list') : undefined}
                wide={type !== 'number'}
                value={[value].flat().join(', ')}
                problem={problemOf(key)}
                onChange={set}
              />
            )
          })}
        </fieldset>
      )}
    </li>
  )
}
