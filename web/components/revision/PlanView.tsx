import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { headingPath, type Passage, type Revising } from '../../../host/contract.ts'
import { Button, Disclosure } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import { ExportButtons } from '../dialog/ExportButtons.tsx'
import { PlanChanges } from './PlanChanges.tsx'
import css from './PlanView.module.css'
import { RenderedPlan } from './RenderedPlan.tsx'

interface Props {
  title: string
  text: string
  /** The user's, when `text` is their edit. */
  edits?: Passage[]
  draft?: Revising['draft']
  onEdit?(): void
  onSave(): void
  /** Below the title row. */
  children?: ReactNode
}

function withoutChanges({ gone, moved }: { gone?: boolean; moved?: boolean }) {
  if (gone) return 'sectionGone'
  return moved ? 'textSame' : 'sectionSame'
}

/** The plan's title in one row, which expands to the whole plan. What changed is in view without that. */
export function PlanView({ title, text, edits, draft, onEdit, onSave, children }: Props) {
  const { t } = useTranslation()
  const [expanded, setExpanded] = useState<'plan' | 'changes'>()
  const toggle = (view: typeof expanded) => () => setExpanded(expanded === view ? undefined : view)
  const changed = Boolean(edits ?? draft)
  return (
    <div className={css.plan}>
      <div className={css.bar}>
        <div className={css.name}>
          <Disclosure
            className={css.title}
            title={t('plan.title', { title })}
            open={expanded === 'plan'}
            onToggle={toggle('plan')}
          />
          {edits && <span className={shared.tag}>{t('changes.edited')}</span>}
        </div>
        {changed && (
          <Button size="sm" aria-pressed={expanded === 'changes'} onClick={toggle('changes')}>
            {t('plan.changes')}
          </Button>
        )}
        {onEdit && (
          <Button size="sm" onClick={onEdit}>
            {t('editor.open')}
          </Button>
        )}
        <Button size="sm" aria-expanded={Boolean(children)} onClick={onSave}>
          {t('save.open')}
        </Button>
        <ExportButtons subject="plan" title={title} text={text} />
      </div>
      {children && <div className={css.form}>{children}</div>}
      {expanded === 'plan' && (
        <section className={css.content} aria-label={t('plan.whole')} tabIndex={0}>
          <RenderedPlan text={text} />
        </section>
      )}
      {expanded !== 'plan' && changed && (
        <section
          className={css.content}
          data-brief={expanded === undefined}
          aria-label={t('plan.changes')}
          tabIndex={0}
        >
          {edits && (
            <>
              <h3 className={shared.caption}>{t('changes.yours')}</h3>
              <PlanChanges changes={edits} same={t('changes.onlyLayout')} />
            </>
          )}
          {draft?.answered.map(({ text: comment, changes, gone, moved, ...place }, index) => (
            <div
              key={index}
              className={css.answered}
              role="group"
              aria-label={t('comments.yours', { heading: headingPath(place) || t('outline.opening') })}
            >
              <div>
                <h3 className={shared.caption}>
                  {t('comments.yours', { heading: headingPath(place) || t('outline.opening') })}
                </h3>
                <p className={shared.verbatim}>{comment}</p>
              </div>
              <div>
                {moved && <p className={shared.caption}>{t('changes.sectionMoved')}</p>}
                <PlanChanges
                  changes={changes.filter(({ kind }, at) => kind !== 'heading' || at > 0)}
                  same={t(`changes.${withoutChanges({ gone, moved })}`)}
                />
              </div>
            </div>
          ))}
          {draft && (!draft.answered.length || draft.changes.length > 0) && (
            <>
              <h3 className={shared.caption}>
                {t(`changes.${draft.answered.length > 0 ? 'elsewhere' : draft.since}`)}
              </h3>
              <PlanChanges changes={draft.changes} same={t('changes.same')} />
            </>
          )}
        </section>
      )}
    </div>
  )
}
