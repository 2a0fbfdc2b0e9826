import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { ImageInfo, Model, Preview } from '../../host/contract.ts'
import { DialogBody, DialogFooter } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Progress } from '../components/controls/Progress.tsx'
import shared from '../components/controls/shared.module.css'
import { FirstMessage } from '../components/dialog/FirstMessage.tsx'
import { Thumbnails } from '../components/dialog/Thumbnails.tsx'
import { Button } from '../dsh/primitives.tsx'
import { useThumbnails } from '../hooks/queries.ts'
import type { Previewed } from '../hooks/usePreview.ts'

interface Props {
  plannerId: string
  title: string
  message: Previewed<Pick<Preview, 'parts' | 'chars' | 'tokens' | 'contextTokens' | 'obstacle' | 'shown'>>
  /** Those that go along. */
  images: ImageInfo[]
  model: Model | undefined
  notices: ReactNode
  /** Chooses among several messages. */
  picker?: ReactNode
  /** The choices need the room, so the message is shown only on request. */
  folded?: boolean
  /** The way back, first in the footer. */
  back: ReactNode
  confirmLabel: string
  blocked?: boolean
  starting: boolean
  onConfirm(shown: Preview['shown']): void
  /** The choices that shape the message. */
  children: ReactNode
}

/** The first message of any fresh session. It can be confirmed only while it matches the choices beside it. */
export function MessagePreview({
  plannerId,
  title,
  message: { query, preview, stale },
  images,
  model,
  notices,
  picker,
  folded,
  back,
  confirmLabel,
  blocked,
  starting,
  onConfirm,
  children,
}: Props) {
  const { t } = useTranslation()
  const thumbnails = useThumbnails(plannerId, images)
  const [unfolded, setUnfolded] = useState(false)
  const isShown = !folded || unfolded
  const ready = preview && !stale && !preview.obstacle && !blocked && !starting
  const firstMessage = preview ? (
    <FirstMessage title={title} preview={preview} stale={stale} requested={folded && unfolded} picker={picker}>
      {thumbnails.length > 0 && <Thumbnails images={thumbnails} />}
    </FirstMessage>
  ) : (
    <Loading query={query} />
  )
  return (
    <>
      <DialogBody>
        {notices}
        {preview?.obstacle && <ProblemNotice problem={preview.obstacle} />}
        {model && (preview?.contextTokens ?? 0) > (model.contextWindow ?? Infinity) && (
          <Notice tone="warning">{t('fresh.doesNotFit', { model: model.name })}</Notice>
        )}
        {!isShown && query.isError && <Loading query={query} />}
        <div className={isShown ? shared.columns : undefined}>
          <div className={shared.stack}>{children}</div>
          {isShown && firstMessage}
        </div>
      </DialogBody>
      <DialogFooter>
        {back}
        {starting && <Progress>{t('progress.starting')}</Progress>}
        {folded && (
          <Button variant="outline" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            {t('fresh.message')}
          </Button>
        )}
        <Button variant="primary" disabled={!ready} onClick={() => ready && onConfirm(preview.shown)}>
          {confirmLabel}
        </Button>
      </DialogFooter>
    </>
  )
}
