/** Compaction's steps, settings and preview. The host port supplies the frame and the heading. */
import { type ReactNode, useEffect, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { CompactionState } from '../../../host/contract.ts'
import type { CompactionEditor } from '../../hooks/useCompactionEditor.ts'
import type { PreviewState } from '../../hooks/useCompactionPreview.ts'
import { Notice } from '../controls/Notice.tsx'
import { Section } from '../controls/Section.tsx'
import { Automatic } from './Automatic.tsx'
import css from './compaction.module.css'
import { Field } from './Field.tsx'
import { Preview } from './Preview.tsx'
import { SaveBar } from './SaveBar.tsx'
import { Steps } from './Steps.tsx'

interface Props {
  state: CompactionState
  editor: CompactionEditor
  preview: PreviewState
}

export function CompactionPanel({ state, editor, preview }: Props): ReactNode {
  const { t } = useTranslation()
  const { settings, edit, providers } = editor
  const problems =
    (editor.problems.length === 0 && preview.tried?.settings === settings && preview.problems) || editor.problems
  const panel = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (problems.length > 0) panel.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus()
  }, [problems])
  const missing = [...new Set(state.unavailable.map(lack => lack.missing))].join(', ')

  return (
    <div ref={panel} className={css.panel}>
      {state.unreadable && <Notice tone="warning">{t('compaction.locked')}</Notice>}
      {missing && <Notice tone="warning">{t('compaction.unavailable', { missing })}</Notice>}
      {state.leftToManager && <Notice>{t('compaction.leftToManager')}</Notice>}
      <Steps settings={settings} methods={state.methods} problems={problems} onChange={edit} />
      <Preview settings={settings} methods={state.methods} preview={preview} />
      <Section title={t('compaction.instant.title')} intro={t('compaction.instant.intro')}>
        <Field
          label={t('compaction.instant.budget')}
          description={t('compaction.instant.budgetHint')}
          value={String(settings.namedReadTokens)}
          problem={problems.find(({ field }) => field === 'namedReadTokens')}
          onChange={namedReadTokens => edit({ ...settings, namedReadTokens })}
        />
      </Section>
      {!state.leftToManager && (
        <Automatic
          value={settings.automatic}
          providers={providers}
          problems={problems}
          onChange={automatic => edit({ ...settings, automatic })}
        />
      )}
      {!state.unreadable && <SaveBar {...editor} problems={problems} />}
    </div>
  )
}
