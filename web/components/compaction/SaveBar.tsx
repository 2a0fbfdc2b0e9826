import { type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../../dsh/primitives.tsx'
import { problemOf } from '../../failure.ts'
import type { CompactionEditor } from '../../hooks/useCompactionEditor.ts'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './compaction.module.css'

type Props = Pick<CompactionEditor, 'dirty' | 'saved' | 'error' | 'problems' | 'discard' | 'save' | 'reset'>

export function SaveBar({ dirty, saved, error, problems, discard, save, reset }: Props): ReactNode {
  const { t } = useTranslation()
  const resetId = useId()
  const [asking, setAsking] = useState(false)
  const status = problems.length > 0 ? 'invalid' : dirty ? 'unsaved' : saved ? 'applied' : null

  function answer(confirmed: boolean): void {
    if (confirmed) reset()
    setAsking(false)
    document.getElementById(resetId)?.focus()
  }

  const answers = (
    <>
      <Button size="sm" autoFocus onClick={() => answer(false)}>
        {t('common.cancel')}
      </Button>
      <Button size="sm" variant="outline" onClick={() => answer(true)}>
        {t('compaction.resetConfirm')}
      </Button>
    </>
  )
  return (
    <div className={`${shared.stack} ${css.footer}`}>
      {error && <ProblemNotice problem={problemOf(error)} />}
      {asking && (
        <Notice tone="warning" actions={answers}>
          {t('compaction.resetQuestion')}
        </Notice>
      )}
      <div className={shared.row}>
        <Button id={resetId} size="sm" variant="outline" aria-expanded={asking} onClick={() => setAsking(!asking)}>
          {t('compaction.reset')}
        </Button>
        <output className={shared.caption}>{status && t(`compaction.${status}`)}</output>
        <div className={`${shared.row} ${css.buttons}`}>
          <Button size="sm" aria-disabled={!dirty} onClick={discard}>
            {t('compaction.discard')}
          </Button>
          <Button size="sm" variant="primary" onClick={save}>
            {t('compaction.save')}
          </Button>
        </div>
      </div>
    </div>
  )
}
