import { useTranslation } from 'react-i18next'
import type { RunRef, UndoOutcome } from '../../host/contract.ts'
import { KeptFiles } from '../components/changes/KeptFiles.tsx'
import { DialogBody, DialogFooter, DialogFrame } from '../components/controls/DialogFrame.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import { Progress } from '../components/controls/Progress.tsx'
import shared from '../components/controls/shared.module.css'
import { Button } from '../dsh/primitives.tsx'
import { useBringBack, useUndoPreview } from '../hooks/useUndo.ts'

interface Props {
  sessionId: string
  run: RunRef
  /** The time of the undo whose files are offered. */
  at: number
  onDone(outcome: UndoOutcome): void
  onClose(): void
}

export function BringBackDialog({ sessionId, run, at, onDone, onClose }: Props) {
  const { t } = useTranslation()
  const { write, underWay, problem } = useBringBack(sessionId, run, at, onDone)
  const { query, preview, ticked, tick, consent } = useUndoPreview(sessionId, run, { at })
  return (
    // It stays until the host has answered, so that a failure is seen.
    <DialogFrame title={t('kept.dialog')} closeLabel={t('common.close')} onClose={() => underWay || onClose()}>
      <DialogBody>
        {problem && problem.code !== preview?.obstacle?.code && <ProblemNotice problem={problem} />}
        {preview?.obstacle && <ProblemNotice problem={preview.obstacle} />}
        <p className={shared.verbatim}>{t('kept.what')}</p>
        {preview ? <KeptFiles preview={preview} ticked={ticked} onTick={tick} /> : <Loading query={query} />}
      </DialogBody>
      <DialogFooter>
        <Button disabled={underWay} onClick={onClose}>
          {t('common.cancel')}
        </Button>
        {underWay && <Progress>{t('undo.underWay')}</Progress>}
        <Button
          variant="primary"
          disabled={!consent || ticked.size === 0 || underWay}
          onClick={() => write({ digest: consent!.digest, paths: [...ticked] })}
        >
          {t('kept.confirm')}
        </Button>
      </DialogFooter>
    </DialogFrame>
  )
}
