import { useTranslation } from 'react-i18next'
import type { PhaseOffer } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import type { RunChoices } from '../../plan/choices.ts'
import { groupsOf, type Division } from '../../plan/division.ts'
import shared from '../controls/shared.module.css'
import { PhaseSwitches } from './PhaseSwitches.tsx'
import css from './runs.module.css'

interface Props {
  offer: PhaseOffer
  phased: boolean
  automatic: boolean
  division: Division
  onChange(change: Partial<RunChoices>): void
}

const toggled = (list: number[], index: number) =>
  list.includes(index) ? list.filter(other => other !== index) : [...list, index]

/** In the fresh preview: whether to run phase by phase, and which phases share a session. */
export function PhaseChoices({ offer: { found, obstacle }, phased, automatic, division, onChange }: Props) {
  const { t } = useTranslation()
  if (found.length === 0) return null
  const { skipped, joined } = division
  const groups = groupsOf(found.length, division)
  const change = (changed: Partial<Division>) => onChange({ division: { ...division, ...changed } })
  return (
    <PhaseSwitches
      sessions={groups.length}
      phased={phased}
      automatic={automatic}
      obstacle={obstacle}
      onChange={onChange}
    >
      <ol className={`${shared.list} ${css.choices}`} aria-label={t('runs.phases')}>
        {found.map(({ title, line }, index) => {
          const ticked = !skipped.includes(index)
          const joinable = ticked && index !== groups[0]![0]
          const way = joinable && joined.includes(index) ? 'split' : 'join'
          const name = t(`runs.${way}Name`, { title })
          return (
            <li key={line} data-joined={way === 'split'}>
              <label className={shared.choice}>
                <input
                  type="checkbox"
                  checked={ticked}
                  disabled={ticked && skipped.length === found.length - 1}
                  onChange={() => change({ skipped: toggled(skipped, index) })}
                />
                {title}
              </label>
              {joinable && (
                <Button
                  size="sm"
                  title={name}
                  aria-label={name}
                  onClick={() => change({ joined: toggled(joined, index) })}
                >
                  {t(`runs.${way}`)}
                </Button>
              )}
            </li>
          )
        })}
      </ol>
    </PhaseSwitches>
  )
}
