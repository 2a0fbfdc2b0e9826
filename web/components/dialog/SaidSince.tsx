import { useTranslation } from 'react-i18next'
import type { Utterance } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import css from './SaidSince.module.css'

/** What the user said after the plan was written, which the plan cannot have taken into account. */
export function SaidSince({ utterances }: { utterances: Utterance[] }) {
  const { t } = useTranslation()
  return (
    <Notice tone="warning">
      <p>{t('saidSince.title')}</p>
      <section className={css.quotes} aria-label={t('saidSince.label')} tabIndex={0}>
        {utterances.map(({ id, question, text }) => (
          <blockquote key={id}>
            {question && <p className={shared.caption}>{question}</p>}
            <Verbatim text={text || t('fresh.imageOnly')} />
          </blockquote>
        ))}
      </section>
    </Notice>
  )
}
