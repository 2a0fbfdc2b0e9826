/** Compaction's steps, automatic settings and preview. The host port supplies the frame and the heading. */
import { useEffect, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { CompactionState } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import { Button } from '../../dsh/primitives.tsx'
import { problemOf } from '../../failure.ts'
import type { CompactionEditor } from '../../hooks/useCompactionEditor.ts'
import { Automatic } from './Automatic.tsx'
import css from './compaction.module.css'
import { Preview } from './Preview.tsx'
import { Steps } from './Steps.tsx'

export function CompactionPanel({ state, editor }: { state: CompactionState, editor: CompactionEditor }) {
  const { t } = useTranslation()
  const { settings, dirty, problems, edit, commit, preview, listing, current, providers } = editor
  const panel = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (problems.length > 0) panel.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus()
  }, [problems])
  const missing = [...new Set(state.unavailable.map(lack => lack.missing))].join(', ')
  const status = problems.length > 0 ? 'invalid' : dirty ? 'unsaved' : commit.data?.valid ? 'applied' : null

  return (
    <div ref={panel} className={css.panel}>
      {state.unreadable && <Notice tone="warning">{t('compaction.unreadable')}</Notice>}
      {missing && <Notice tone="warning">{t('compaction.unavailable', { missing })}</Notice>}
      <Steps settings={settings} methods={state.methods} problems={problems} onChange={edit} />
      <Preview settings={settings} methods={state.methods} preview={preview} listing={listing} current={current} />
      <Automatic value={settings.automatic} providers={providers} problems={problems} onChange={automatic => edit({ ...settings, automatic })} />
      <div>
        <Button size="sm" variant="outline" onClick={() => commit.mutate(null)}>{t('compaction.reset')}</Button>
      </div>
      <div className={`${shared.stack} ${css.footer}`}>
        {commit.error && <ProblemNotice problem={problemOf(commit.error)} />}
        <div className={shared.row}>
          <output className={shared.caption}>{status && t(`compaction.${status}`)}</output>
          <Button size="sm" aria-disabled={!dirty} onClick={() => edit(null)}>{t('compaction.discard')}</Button>
          <Button size="sm" variant="primary" onClick={() => commit.mutate(settings)}>{t('compaction.save')}</Button>
        </div>
      </div>
    </div>
  )
}
