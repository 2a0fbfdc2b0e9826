import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { MethodInfo, SettingsForm } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { problemOf } from '../../failure.ts'
import type { PreviewState } from '../../hooks/useCompactionPreview.ts'
import { sameFields } from '../../plan/compaction-form.ts'
import { Notice } from '../controls/Notice.tsx'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import { Section } from '../controls/Section.tsx'
import { Select } from '../controls/Select.tsx'
import shared from '../controls/shared.module.css'
import css from './compaction.module.css'
import { PreviewReport } from './PreviewReport.tsx'

interface Props {
  settings: SettingsForm
  methods: MethodInfo[]
  preview: PreviewState
}

const previewed = ({ steps, minSavingTokens }: SettingsForm): Partial<SettingsForm> => ({ steps, minSavingTokens })

export function Preview({ settings, methods, preview }: Props): ReactNode {
  const { t } = useTranslation()
  const [chosen, choose] = useState<string>()
  const { current, sessions, listOlder, error, tried, savings } = preview

  const labels = new Map(current ? [[current, t('compaction.preview.current') as string]] : [])
  for (const { id, title } of sessions ?? []) {
    if (id !== current) labels.set(id, title ?? t('compaction.preview.untitled', { id: id.slice(-8) }))
  }
  const options = [...labels].map(([value, label]) => ({ value, label }))
  const sessionId = chosen ?? options[0]?.value ?? ''
  const empty = t(sessions ? 'compaction.preview.none' : 'common.loading')
  const stale = tried && (tried.sessionId !== sessionId || !sameFields(previewed(tried.settings), previewed(settings)))

  return (
    <Section title={t('compaction.preview.title')} intro={t('compaction.preview.intro')}>
      <div className={`${shared.stack} ${css.preview}`}>
        <div className={shared.row}>
          <Select
            aria-label={t('compaction.preview.session')}
            value={sessionId}
            options={sessionId ? options : [{ value: '', label: empty }]}
            onChange={choose}
          />
          <Button
            size="sm"
            variant="outline"
            disabled={!sessionId}
            onClick={() => preview.run({ sessionId, settings })}
          >
            {t('compaction.preview.run')}
          </Button>
          {listOlder && (
            <Button size="sm" onClick={listOlder}>
              {t('compaction.preview.older')}
            </Button>
          )}
        </div>
        {error && <ProblemNotice problem={problemOf(error)} />}
        {preview.loading && !savings && <output className={shared.caption}>{t('common.loading')}</output>}
        {savings && stale && <Notice>{t('compaction.preview.stale')}</Notice>}
        {savings && <PreviewReport {...preview} savings={savings} methods={methods} />}
      </div>
    </Section>
  )
}
