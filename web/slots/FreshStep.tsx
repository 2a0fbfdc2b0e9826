import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { DialogData, Model, PhaseOffer, Preview } from '../../host/contract.ts'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { FreshChoices } from '../components/dialog/FreshChoices.tsx'
import { NoteField } from '../components/dialog/NoteField.tsx'
import { PermissionChoice } from '../components/dialog/PermissionChoice.tsx'
import { PhaseChoices } from '../components/phases/PhaseChoices.tsx'
import { TryButton } from '../components/phases/TryButton.tsx'
import { UnsentComments } from '../components/revision/UnsentComments.tsx'
import { MessagePicker } from '../components/runs/MessagePicker.tsx'
import { Button, ChevronLeftIcon } from '../dsh/primitives.tsx'
import { useLanguage } from '../hooks/useLanguage.ts'
import { usePreview } from '../hooks/usePreview.ts'
import { type Findings, useTrials } from '../hooks/useTrials.ts'
import { divisionOf } from '../plan/carry-division.ts'
import type { RunChoices } from '../plan/choices.ts'
import { migratedDivision } from '../plan/migrate.ts'
import { arrange, canStart, type PhasingRequest, requestOf } from '../plan/phasing.ts'
import { chosenText } from '../plan/revision.ts'
import { choiceName } from '../plan/names.ts'
import { MessagePreview } from './MessagePreview.tsx'
import { TrialReport } from './TrialReport.tsx'
import { Workplace } from './Workplace.tsx'

interface Props {
  data: DialogData
  model: Model
  choices: RunChoices
  /** As the executor gets it, with any comments. */
  wholeNote: string
  findings: Findings
  notices: ReactNode
  blocked: boolean
  starting: boolean
  onChange(change: Partial<RunChoices>): void
  onBack(): void
  onConfirm(shown: Preview['shown'], phasing: PhasingRequest, trials: string[] | undefined): void
}

/** The choices for a plan's first fresh session, beside its first message. */
export function FreshStep({
  data,
  model,
  choices,
  wholeNote,
  findings,
  notices,
  blocked,
  starting,
  onChange,
  onBack,
  onConfirm,
}: Props) {
  const { t } = useTranslation()
  const language = useLanguage()
  const { review } = data
  const { title, text, hash: revision } = chosenText(data)
  // The first preview names the plan's phases, which the later ones may then ask for.
  const [offer, setOffer] = useState<PhaseOffer>()
  const arranged =
    offer && arrange(offer, choices, divisionOf(text, migratedDivision(choices.division, offer.found), offer))
  const phasing = requestOf(arranged)
  const { phases } = phasing
  const [picked, pick] = useState(0)
  const position = phases && Math.min(picked, phases.length - 1)
  const { permission } = choices.fresh
  const trials = useTrials({ start: { review, permission }, permission, checks: phasing.checks }, findings)
  const request = { review, revision, options: choices.fresh, language, ...phasing, position, trials: trials.ids }
  const message = usePreview(review.sessionId, 'preview', wholeNote, note => ({ ...request, note }), phasing.checks)
  const { preview } = message
  if (preview?.phases && preview.phases !== offer) setOffer(preview.phases)

  const images = choices.fresh.includeImages === false ? [] : (preview?.images ?? [])
  const imagesInTheWay = images.length > 0 && !model.takesImages

  const changeFresh = (change: RunChoices['fresh']) => onChange({ fresh: { ...choices.fresh, ...change } })

  return (
    <MessagePreview
      plannerId={review.sessionId}
      title={title}
      message={message}
      images={images}
      model={model}
      notices={
        <>
          {notices}
          {imagesInTheWay && (
            <ProblemNotice
              problem={{ code: 'images-unsupported' }}
              tone="warning"
              actions={
                <Button size="sm" variant="outline" onClick={() => changeFresh({ includeImages: false })}>
                  {t('fresh.leaveImagesOut')}
                </Button>
              }
            />
          )}
        </>
      }
      picker={
        phases && (
          <MessagePicker
            titles={arranged!.sittings.map(sitting => sitting.title)}
            position={position!}
            onChange={pick}
          />
        )
      }
      folded={(arranged ?? choices).phased}
      back={
        <Button icon={<ChevronLeftIcon />} disabled={starting} onClick={onBack}>
          {t('dialog.back')}
        </Button>
      }
      confirmLabel={t('fresh.confirm')}
      blocked={blocked || imagesInTheWay || !canStart(arranged)}
      starting={starting}
      onConfirm={shown => onConfirm(shown, phasing, trials.ids)}
    >
      <PhaseChoices
        arranged={arranged}
        providers={data.catalog.providers}
        place={
          <>
            <Workplace
              start={{ review }}
              heading={choiceName(t, model, choices.model.effort)}
              caption={preview && t('fresh.directory', { directory: preview.directory })}
            />
            <PermissionChoice
              permissions={data.permissions}
              permissionUnknown={data.remembered?.choices.permissionUnknown && !choices.remember}
              value={permission}
              onChange={chosen => changeFresh({ permission: chosen })}
            />
          </>
        }
        tryButton={<TryButton trials={trials} />}
        trialReport={<TrialReport trials={trials} />}
        rare={<FreshChoices presets={data.presets} preview={preview} value={choices.fresh} onChange={changeFresh} />}
        onChange={onChange}
      >
        <NoteField
          value={choices.note}
          writtenFor={choices.noteWrittenFor}
          onChange={typed => onChange({ note: typed })}
        />
        <UnsentComments
          comments={data.revising.comments}
          included={!choices.withoutComments}
          onChange={included => onChange({ withoutComments: !included })}
        />
      </PhaseChoices>
    </MessagePreview>
  )
}
