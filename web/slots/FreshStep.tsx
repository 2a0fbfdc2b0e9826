import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { DialogData, Model, PhaseOffer, Preview } from '../../host/contract.ts'
import { DialogBody, DialogFooter } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Progress } from '../components/controls/Progress.tsx'
import shared from '../components/controls/shared.module.css'
import { FirstMessage } from '../components/dialog/FirstMessage.tsx'
import { FreshChoices } from '../components/dialog/FreshChoices.tsx'
import { NoteField, noteFits } from '../components/dialog/NoteField.tsx'
import { Thumbnails } from '../components/dialog/Thumbnails.tsx'
import { UnsentComments } from '../components/revision/UnsentComments.tsx'
import { MessagePicker } from '../components/runs/MessagePicker.tsx'
import { PhaseChoices } from '../components/runs/PhaseChoices.tsx'
import { Button, ChevronLeftIcon } from '../dsh/primitives.tsx'
import { useThumbnails, useWorkedOut } from '../hooks/queries.ts'
import { useDebounced } from '../hooks/useDebounced.ts'
import { useLanguage } from '../hooks/useLanguage.ts'
import type { RunChoices } from '../plan/choices.ts'
import { divisionOf, groupsOf } from '../plan/division.ts'
import { chosenText } from '../plan/revision.ts'
import { choiceName } from '../plan/names.ts'

const TYPING_PAUSE_MS = 150

interface Props {
  data: DialogData
  model: Model
  choices: RunChoices
  /** As the executor gets it, with any comments. */
  wholeNote: string
  notices: ReactNode
  blocked: boolean
  starting: boolean
  onChange(change: Partial<RunChoices>): void
  onBack(): void
  onConfirm(shown: Preview['shown'], phases: number[][] | undefined): void
}

/** The first message of a fresh session. It can be confirmed only while it matches the choices beside it. */
export function FreshStep({
  data,
  model,
  choices,
  wholeNote,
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
  const note = useDebounced(wholeNote, TYPING_PAUSE_MS)
  // The first preview names the plan's phases, which the later ones may then ask for.
  const [offer, setOffer] = useState<PhaseOffer>()
  const division = divisionOf(text, choices.division)
  const phases =
    choices.phased && offer?.found.length && !offer.obstacle ? groupsOf(offer.found.length, division) : undefined
  const [picked, pick] = useState(0)
  const position = phases && Math.min(picked, phases.length - 1)
  const query = useWorkedOut(
    'preview',
    { review, revision, options: choices.fresh, note, language, phases, position },
    noteFits(note),
  )
  const preview = query.isError ? undefined : query.data
  if (preview?.phases && preview.phases !== offer) setOffer(preview.phases)
  const stale = query.isFetching || query.isPlaceholderData || note !== wholeNote

  const images = choices.fresh.includeImages === false ? [] : (preview?.images ?? [])
  const thumbnails = useThumbnails(review.sessionId, images)
  const imagesInTheWay = images.length > 0 && !model.takesImages
  const ready = preview && !stale && !preview.obstacle && !imagesInTheWay && !blocked && !starting

  const changeFresh = (change: RunChoices['fresh']) => onChange({ fresh: { ...choices.fresh, ...change } })

  return (
    <>
      <DialogBody>
        {notices}
        {preview?.obstacle && <ProblemNotice problem={preview.obstacle} />}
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
        {(preview?.contextTokens ?? 0) > (model.contextWindow ?? Infinity) && (
          <Notice tone="warning">{t('fresh.doesNotFit', { model: model.name })}</Notice>
        )}
        <div className={shared.columns}>
          <div className={shared.stack}>
            <div>
              <h3 className={shared.heading}>{choiceName(t, model, choices.model.effort)}</h3>
              <p className={shared.caption}>{preview && t('fresh.directory', { directory: preview.directory })}</p>
            </div>
            {offer && (
              <PhaseChoices
                offer={offer}
                phased={!!choices.phased}
                automatic={!!choices.automatic}
                division={division}
                onChange={onChange}
              />
            )}
            <FreshChoices
              presets={data.presets}
              permissions={data.permissions}
              preview={preview}
              value={choices.fresh}
              onChange={changeFresh}
            />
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
          </div>
          {preview ? (
            <FirstMessage
              title={title}
              preview={preview}
              stale={stale}
              picker={
                phases && <MessagePicker found={offer!.found} groups={phases} position={position!} onChange={pick} />
              }
            >
              {thumbnails.length > 0 && <Thumbnails images={thumbnails} />}
            </FirstMessage>
          ) : (
            <Loading query={query} />
          )}
        </div>
      </DialogBody>
      <DialogFooter>
        <Button icon={<ChevronLeftIcon />} disabled={starting} onClick={onBack}>
          {t('dialog.back')}
        </Button>
        {starting && <Progress>{t('progress.starting')}</Progress>}
        <Button variant="primary" disabled={!ready} onClick={() => ready && onConfirm(preview.shown, phases)}>
          {t('fresh.confirm')}
        </Button>
      </DialogFooter>
    </>
  )
}
