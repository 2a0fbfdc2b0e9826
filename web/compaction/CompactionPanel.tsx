/** Compaction's steps, automatic settings and preview. The host port supplies the frame and the heading. */
import { useQuery } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { CompactionState } from '../../host/contract.ts'
import { Loading } from '../components/controls/Loading.tsx'
import { Notice } from '../components/controls/Notice.tsx'
import { ProblemNotice } from '../components/controls/ProblemNotice.tsx'
import shared from '../components/controls/shared.module.css'
import { Button } from '../dsh/primitives.tsx'
import { problemOf } from '../failure.ts'
import { useCall } from '../hooks/useCall.ts'
import { Automatic } from './Automatic.tsx'
import css from './compaction.module.css'
import { Preview } from './Preview.tsx'
import { Steps } from './Steps.tsx'
import { SETTINGS_KEY, useEditor } from './useEditor.ts'

export function CompactionPanel() {
  const call = useCall()
  const { data, error, refetch } = useQuery({ queryKey: SETTINGS_KEY, queryFn: () => call('compaction.settings', {}) })
  if (data) return <Editor state={data} />
  return <Loading problem={error ? problemOf(error) : undefined} onRetry={refetch} />
}

function Editor({ state }: { state: CompactionState }) {
  const { t } = useTranslation()
  const { draft, dirty, problems, edit, commit, preview } = useEditor(state)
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
      <Steps draft={draft} methods={state.methods} problems={problems} onChange={edit} />
      <Preview draft={draft} methods={state.methods} preview={preview} />
      <Automatic value={draft.automatic} problems={problems} onChange={automatic => edit({ ...draft, automatic })} />
      <div>
        <Button size="sm" variant="outline" onClick={() => commit.mutate(null)}>{t('compaction.reset')}</Button>
      </div>
      <div className={`${shared.stack} ${css.footer}`}>
        {commit.error && <ProblemNotice problem={problemOf(commit.error)} />}
        <div className={shared.row}>
          <output className={shared.caption}>{status && t(`compaction.${status}`)}</output>
          <Button size="sm" aria-disabled={!dirty} onClick={() => edit(null)}>{t('compaction.discard')}</Button>
          <Button size="sm" variant="primary" onClick={() => commit.mutate(draft)}>{t('compaction.save')}</Button>
        </div>
      </div>
    </div>
  )
}
