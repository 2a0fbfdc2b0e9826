import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Catalog, DialogData, Model, Route } from '../../../host/contract.ts'
import { Button, EditIcon } from '../../dsh/primitives.tsx'
import type { Problem } from '../../failure.ts'
import type { Outlook } from '../../plan/advice.ts'
import type { RunChoices } from '../../plan/choices.ts'
import { choiceName, permissionName } from '../../plan/names.ts'
import { DialogBody, DialogFooter } from '../controls/DialogFrame.tsx'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { Progress } from '../controls/Progress.tsx'
import shared from '../controls/shared.module.css'
import { UnsentComments } from '../revision/UnsentComments.tsx'
import { FreshOnly } from './FreshOnly.tsx'
import { ModelPicker } from './ModelPicker.tsx'
import { NoteField } from './NoteField.tsx'
import { Routes } from './Routes.tsx'
import { SaidSince } from './SaidSince.tsx'

interface Props {
  data: DialogData
  /** With the composer's model in it. */
  catalog: Catalog
  model: Model
  choices: RunChoices
  outlook: Outlook | null | undefined
  estimateProblem?: Problem
  /** The chosen model can continue this session only after a summary. */
  imagesInTheWay?: boolean
  notices: ReactNode
  /** The plan's own row, and its check. */
  children?: ReactNode
  /** Nothing may be executed, for a reason given among the notices. */
  blocked: boolean
  starting: boolean
  onChange(change: Partial<RunChoices>): void
  onChoose(route: Route | 'phases'): void
  onBackToEditing(): void
}

export function OptionsView({ data, catalog, model, choices, children, ...props }: Props) {
  const { outlook, estimateProblem, notices, blocked, starting, onChange, onChoose, onBackToEditing } = props
  const { t, i18n } = useTranslation()
  const { remembered } = data
  const gone =
    remembered?.gone.map(choice =>
      t(`remember.${choice}`, {
        ...remembered.choices.model,
        preset: remembered.choices.preset,
        permission: permissionName(t, remembered.choices.permission?.id ?? ''),
      }),
    ) ?? []
  return (
    <>
      <DialogBody>
        {notices}
        {data.saidSince.length > 0 && <SaidSince utterances={data.saidSince} />}
        {gone.length > 0 && (
          <Notice tone="warning">
            {t('remember.gone', { gone: new Intl.ListFormat(i18n.resolvedLanguage).format(gone) })}
          </Notice>
        )}
        <FreshOnly
          chosen={choices.fresh.permission}
          own={data.permissions[0]?.id}
          isDivided={choices.division !== undefined}
        />
        {children}
        <div className={shared.columns}>
          <div className={shared.stack}>
            <ModelPicker
              catalog={catalog}
              current={data.currentModel}
              value={choices.model}
              onChange={choice => onChange({ model: choice })}
            />
            <NoteField value={choices.note} writtenFor={choices.noteWrittenFor} onChange={note => onChange({ note })} />
            <UnsentComments
              comments={data.revising.comments}
              included={!choices.withoutComments}
              onChange={included => onChange({ withoutComments: !included })}
            />
            <label className={shared.choice}>
              <input
                type="checkbox"
                checked={choices.remember}
                onChange={event => onChange({ remember: event.target.checked })}
              />
              {t('remember.label')}
            </label>
            {remembered && <p className={shared.caption}>{t('remember.inUse')}</p>}
          </div>
          <Routes
            data={data}
            outlook={outlook}
            model={model}
            mode={choices.mode}
            imagesInTheWay={props.imagesInTheWay}
            disabled={blocked || starting}
            onModeChange={mode => onChange({ mode, modeChosen: true })}
            onChoose={onChoose}
          />
        </div>
        {estimateProblem && <ProblemNotice problem={estimateProblem} title={t('meter.unknown')} tone="warning" />}
      </DialogBody>
      <DialogFooter>
        <Button icon={<EditIcon size={14} />} disabled={starting} onClick={onBackToEditing}>
          {t('dialog.backToEditing')}
        </Button>
        {starting ? (
          <Progress>{t('progress.starting')}</Progress>
        ) : (
          <output className={shared.caption}>
            {t('model.runsOn', { model: choiceName(t, model, choices.model.effort) })}
          </output>
        )}
      </DialogFooter>
    </>
  )
}
