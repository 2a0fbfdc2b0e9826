import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { PhaseOffer } from '../../../host/contract.ts'
import { Disclosure } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import css from './phases.module.css'

interface Props {
  offer: PhaseOffer
  /** The lines of those at which the user has started a phase. */
  starts: number[]
  onChange(starts: number[]): void
}

/** The headings that were not taken for phases, to start one at any of them. */
export function OtherHeadings({ offer, starts, onChange }: Props) {
  const { t } = useTranslation()
  const [open, setOpen] = useState(false)
  const started = offer.found.filter(({ line }) => offer.starts?.includes(line))
  const headings = [...(offer.headings ?? []), ...started].toSorted((a, b) => a.line - b.line)
  if (headings.length === 0) return null
  const noneFound = started.length === offer.found.length
  return (
    <Disclosure
      title={t(noneFound ? 'phasing.byHand' : 'phasing.otherHeadings')}
      open={open}
      onToggle={() => setOpen(!open)}
    >
      <div className={css.headings}>
        {headings.map(({ title, line }) => (
          <label key={line} className={shared.choice}>
            <input
              type="checkbox"
              aria-label={t('phasing.startAt', { title })}
              checked={starts.includes(line)}
              onChange={event =>
                onChange(event.target.checked ? [...starts, line] : starts.filter(other => other !== line))
              }
            />
            <span className={shared.grow}>{title}</span>
            <span className={shared.caption}>{t('phasing.line', { line })}</span>
          </label>
        ))}
      </div>
    </Disclosure>
  )
}
