import { useTranslation } from 'react-i18next'
import type { DraftPhase } from '../../../host/contract.ts'
import type { PhaseChoice } from '../../plan/run-drafts.ts'
import shared from '../controls/shared.module.css'
import { CheckField } from '../phases/CheckField.tsx'
import outline from '../revision/Outline.module.css'
import css from './edits.module.css'

interface Props {
  phases: DraftPhase[]
  onJump(line: number): void
  onChoose(id: string, choice: PhaseChoice): void
}

/** Beside the editor's text: the phases that it gives, each with its check and its pause. */
export function DraftPhases({ phases, onJump, onChoose }: Props) {
  const { t } = useTranslation()
  return (
    <section className={css.drafts} aria-label={t('runs.phases')}>
      <p className={shared.caption}>{t('edits.hint')}</p>
      <ol className={shared.list}>
        {phases.map(({ id, title, line, started, isNew, included, check, leftOff, pause }) => (
          <li key={id} className={css.draft}>
            <div className={css.title}>
              <label className={shared.choice}>
                <input
                  type="checkbox"
                  aria-label={t('edits.include', { title })}
                  checked={included}
                  disabled={started}
                  onChange={event => onChoose(id, { included: event.target.checked })}
                />
              </label>
              <button
                type="button"
                className={`${outline.jump} ${shared.ellipsis}`}
                title={title}
                onClick={() => onJump(line)}
              >
                {title}
              </button>
              {(started || isNew) && <span className={shared.tag}>{t(started ? 'edits.started' : 'edits.new')}</span>}
            </div>
            {included && !started && (
              <>
                <CheckField
                  name={t('phasing.checkFor', { title })}
                  leftOff={leftOff}
                  value={check}
                  onChange={typed => onChoose(id, { check: typed })}
                />
                <label className={shared.choice}>
                  <input
                    type="checkbox"
                    aria-label={t('phasing.pauseAfter', { title })}
                    checked={pause}
                    onChange={event => onChoose(id, { pause: event.target.checked })}
                  />
                  {t('phasing.pause')}
                </label>
              </>
            )}
          </li>
        ))}
      </ol>
    </section>
  )
}
