import { useId, useLayoutEffect, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import type { Utterance } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import css from './EarlierMessages.module.css'

interface Props {
  title: string
  /** Oldest first. */
  utterances: Pick<Utterance, 'id' | 'question' | 'text'>[]
  ticked: string[]
  onChange(ticked: string[]): void
}

/** More than the two lines that show. The rest would only take time to lay out. */
const OPENING = /^[^]{0,500}/u

/** What the user said before plan mode, or in earlier phases. A ticked one appears whole in the preview. */
export function EarlierMessages({ title, utterances, ticked, onChange }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const list = useRef<HTMLDivElement>(null)
  const isTicked = new Set(ticked)

  // The most recent are the ones ticked at first.
  useLayoutEffect(() => {
    list.current!.scrollTop = list.current!.scrollHeight
  }, [])

  return (
    <div role="group" aria-labelledby={id}>
      <div id={id}>{title}</div>
      <p className={shared.caption}>{t('fresh.earlierTicked', { ticked: ticked.length, total: utterances.length })}</p>
      <div ref={list} className={css.messages}>
        {utterances.map(({ id: own, question, text }) => (
          <label key={own} className={shared.choice}>
            <input
              type="checkbox"
              checked={isTicked.has(own)}
              onChange={event =>
                onChange(event.target.checked ? [...ticked, own] : ticked.filter(other => other !== own))
              }
            />
            <span>
              {question && `${question} — `}
              {text.match(OPENING)![0] || t('fresh.imageOnly')}
            </span>
          </label>
        ))}
      </div>
    </div>
  )
}
