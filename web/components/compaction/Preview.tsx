import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { SettingsForm, MethodInfo } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'
import { Button } from '../../dsh/primitives.tsx'
import { problemOf } from '../../failure.ts'
import type { CompactionEditor } from '../../hooks/useCompactionEditor.ts'
import css from './compaction.module.css'
import { PreviewReport } from './PreviewReport.tsx'
import { Section } from '../controls/Section.tsx'

interface Props extends Pick<CompactionEditor, 'preview' | 'listing' | 'current'> {
  settings: SettingsForm
  methods: MethodInfo[]
}

export function Preview({ settings, methods, preview, listing, current }: Props) {
  const { t } = useTranslation()
  const [chosen, choose] = useState<string>()

  const labels = new Map(current ? [[current, t('compaction.preview.current') as string]] : [])
  for (const { id, title } of listing.data?.pages.flatMap(page => page.sessions) ?? []) {
    if (id !== current) labels.set(id, title ?? t('compaction.preview.untitled', { id: id.slice(-8) }))
  }
  const options = [...labels].map(([value, label]) => ({ value, label }))
  const sessionId = chosen ?? options[0]?.value
  const request = { sessionId: sessionId ?? '', settings }
  const empty = t(listing.isPending ? 'common.loading' : 'compaction.preview.none')
  const error = preview.error ?? listing.error

  return (
    <Section title={t('compaction.preview.title')} intro={t('compaction.preview.intro')}>
      <div className={`${shared.stack} ${css.preview}`}>
        <div className={shared.row}>
          <Select
            aria-label={t('compaction.preview.session')}
            value={request.sessionId}
            options={sessionId ? options : [{ value: '', label: empty }]}
            onChange={choose}
          />
          <Button size="sm" variant="outline" disabled={!sessionId} onClick={() => preview.mutate(request)}>
            {t('compaction.preview.run')}
          </Button>
          {listing.hasNextPage && (
            <Button size="sm" onClick={() => listing.fetchNextPage()}>{t('compaction.preview.older')}</Button>
          )}
        </div>
        {error && <ProblemNotice problem={problemOf(error)} />}
        {preview.isPending && <output className={shared.caption}>{t('common.loading')}</output>}
        {preview.data?.valid && (
          <>
            {(preview.variables.sessionId !== sessionId || !sameSteps(preview.variables.settings, settings)) && (
              <Notice>{t('compaction.preview.stale')}</Notice>
            )}
            <PreviewReport preview={preview.data.value} methods={methods} />
          </>
        )}
      </div>
    </Section>
  )
}

/** Saving turns typed text into numbers and lists, which changes nothing. */
function sameSteps(a: SettingsForm, b: SettingsForm): boolean {
  const [first, second] = [a, b].map(({ steps, minSavingTokens }) =>
    String([minSavingTokens, steps.map(step => [step.id, step.enabled, Object.values(step.options)])]).replaceAll(' ', ''))
  return first === second
}
