import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { MethodInfo, Savings } from '../../../host/contract.ts'
import { Button, Disclosure } from '../../dsh/primitives.tsx'
import type { PreviewState } from '../../hooks/useCompactionPreview.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { ChangeTexts } from './ChangeTexts.tsx'
import css from './compaction.module.css'
import { useLocalized } from './useLocalized.ts'

interface Props extends Pick<PreviewState, 'opened' | 'open' | 'showMore'> {
  savings: Savings
  methods: MethodInfo[]
}

function Saved({ saved }: { saved: number }): ReactNode {
  const { t } = useTranslation()
  return <span className={`${shared.caption} ${css.saved}`}> {t('compaction.preview.saved', { saved })}</span>
}

function StepSavings({
  step,
  savings,
  methods,
  opened,
  open,
  showMore,
}: Props & { step: Savings['steps'][number] }): ReactNode {
  const { t } = useTranslation()
  const localized = useLocalized()
  const [listed, setListed] = useState(false)
  const { saved, items, count, problem } = step
  const name = localized(methods.find(method => method.id === step.id)?.name ?? { en: step.id })

  return (
    <div className={css.result}>
      <Disclosure
        title={name}
        detail={<Saved saved={saved} />}
        open={listed}
        onToggle={count > 0 ? () => setListed(!listed) : undefined}
      />
      <meter
        className={shared.meter}
        aria-label={t('compaction.preview.savedBy', { name })}
        max={Math.max(1, savings.before)}
        value={saved}
      />
      {problem !== null && <Notice tone="warning">{t('compaction.steps.skipped', { name, problem })}</Notice>}
      {listed &&
        items.map(({ id, tools, saved }) => {
          const isOpen = opened?.step === step.id && opened.id === id
          const openAt = (page: number): void => open({ step: step.id, id, page })
          return (
            <div key={id} className={css.result}>
              <Disclosure
                title={`${id} · ${tools.join(', ')}`}
                detail={<Saved saved={saved} />}
                open={isOpen}
                onToggle={() => (isOpen ? open(undefined) : openAt(1))}
              />
              {isOpen && <ChangeTexts {...opened} onPage={openAt} />}
            </div>
          )
        })}
      {listed && count > items.length && (
        <div>
          <Button size="sm" onClick={showMore}>
            {t('compaction.preview.more', { left: count - items.length })}
          </Button>
        </div>
      )}
    </div>
  )
}

export function PreviewReport(props: Props): ReactNode {
  const { t } = useTranslation()
  const { before, after, steps, belowMinimum } = props.savings
  return (
    <div className={shared.stack}>
      <output className={shared.heading}>
        {after < before
          ? t('compaction.preview.total', { before, after, percent: Math.floor((100 * (before - after)) / before) })
          : t('compaction.preview.nothing', { before })}
      </output>
      {belowMinimum && <Notice>{t('compaction.preview.belowMinimum')}</Notice>}
      {steps.map(step => (
        <StepSavings key={step.id} {...props} step={step} />
      ))}
    </div>
  )
}
