import { useQueries, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { DialogData, Model, Preview } from '../../host/contract.ts'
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
import { Button, ChevronLeftIcon } from '../dsh/primitives.tsx'
import { problemOf } from '../failure.ts'
import { imageQuery, previewQuery } from '../hooks/queries.ts'
import { useCall } from '../hooks/useCall.ts'
import { useDebounced } from '../hooks/useDebounced.ts'
import type { Draft } from '../hooks/useDraft.ts'
import { useLanguage } from '../hooks/useLanguage.ts'

const TYPING_PAUSE_MS = 150

interface Props {
  data: DialogData
  model: Model
  draft: Draft
  notices: ReactNode
  blocked: boolean
  starting: boolean
  onChange(change: Partial<Draft>): void
  onBack(): void
  onConfirm(shown: Preview['shown']): void
}

/** The first message of a fresh session. It can be confirmed only while it matches the choices beside it. */
export function FreshStep({ data, model, draft, notices, blocked, starting, onChange, onBack, onConfirm }: Props) {
  const { t } = useTranslation()
  const call = useCall()
  const language = useLanguage()
  const { review } = data
  const note = useDebounced(draft.note, TYPING_PAUSE_MS)
  const query = useQuery({ ...previewQuery(call, { review, options: draft.fresh, note, language }), enabled: noteFits(note) })
  const preview = query.isError ? undefined : query.data
  const stale = query.isFetching || query.isPlaceholderData || note !== draft.note

  const images = draft.fresh.includeImages === false ? [] : preview?.images ?? []
  const loaded = useQueries({ queries: images.map(({ id }) => imageQuery(call, review.sessionId, id)) })
  const thumbnails = loaded.map(({ data: url, isError }, index) => ({ name: images[index]!.name, url, failed: isError }))
  const imagesInTheWay = images.length > 0 && !model.takesImages
  const ready = preview && !stale && !preview.obstacle && !imagesInTheWay && !blocked && !starting

  const changeFresh = (change: Draft['fresh']) => onChange({ fresh: { ...draft.fresh, ...change } })
  const effort = model.efforts.find(({ id }) => id === draft.model.effort)?.name ?? t('model.defaultEffort')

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
              <h3 className={shared.heading}>{model.name} · {effort}</h3>
              <p className={shared.caption}>{preview && t('fresh.directory', { directory: preview.directory })}</p>
            </div>
            <FreshChoices
              presets={data.presets}
              permissions={data.permissions}
              preview={preview}
              value={draft.fresh}
              onChange={changeFresh}
            />
            <NoteField value={draft.note} onChange={text => onChange({ note: text })} />
          </div>
          {preview
            ? (
                <FirstMessage title={data.title} preview={preview} stale={stale}>
                  {thumbnails.length > 0 && <Thumbnails images={thumbnails} />}
                </FirstMessage>
              )
            : <Loading problem={query.error ? problemOf(query.error) : undefined} onRetry={query.refetch} />}
        </div>
      </DialogBody>
      <DialogFooter>
        <Button icon={<ChevronLeftIcon />} disabled={starting} onClick={onBack}>{t('dialog.back')}</Button>
        {starting && <Progress>{t('progress.starting')}</Progress>}
        <Button variant="primary" disabled={!ready} onClick={() => ready && onConfirm(preview.shown)}>
          {t('fresh.confirm')}
        </Button>
      </DialogFooter>
    </>
  )
}
