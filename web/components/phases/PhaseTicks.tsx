import { useTranslation } from 'react-i18next'
import type { FoundPhase } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { type Division, isTicked, type Sitting } from '../../plan/division.ts'
import shared from '../controls/shared.module.css'
import { CheckField } from './CheckField.tsx'
import css from './phases.module.css'

interface Props {
  found: FoundPhase[]
  division: Division
  sittings: Sitting[]
  onChange(change: Partial<Division>): void
}

/** Which phases run and which share a session, with each session's check and pause. */
export function PhaseTicks({ found, division, sittings, onChange }: Props) {
  const { t } = useTranslation()
  const { ticks, joins, checks, pauses } = division
  const ending = new Map(sittings.map(sitting => [sitting.places.at(-1), sitting]))

  function joinButton({ title, line }: FoundPhase, joined: boolean) {
    const way = joined ? 'split' : 'join'
    const name = t(`runs.${way}Name`, { title })
    return (
      <Button
        size="sm"
        title={name}
        aria-label={name}
        onClick={() => onChange({ joins: { ...joins, [line]: !joined } })}
      >
        {t(`runs.${way}`)}
      </Button>
    )
  }

  const safeguards = ({ key, title, check, leftOff, pause }: Sitting, isLast: boolean) => (
    <div className={css.safeguards}>
      <CheckField
        name={t('phasing.checkFor', { title })}
        value={check}
        leftOff={leftOff}
        onChange={typed => onChange({ checks: { ...checks, [key]: typed } })}
      />
      <label className={`${shared.choice} ${css.pause}`} aria-hidden={isLast || undefined}>
        <input
          type="checkbox"
          aria-label={t('phasing.pauseAfter', { title })}
          checked={pause}
          disabled={isLast}
          onChange={() => onChange({ pauses: { ...pauses, [key]: !pause } })}
        />
        {t('phasing.pause')}
      </label>
    </div>
  )

  return (
    <ol className={`${shared.list} ${css.phases}`} aria-label={t('runs.phases')}>
      {found.map((phase, place) => {
        const { title, line, done, deferred } = phase
        const ticked = isTicked(phase, division)
        const joinable = ticked && place !== sittings[0]!.places[0]
        const joined = joinable && !!joins?.[line]
        const sitting = ending.get(place)
        return (
          <li key={line} data-joined={joined}>
            <div className={css.phase}>
              <label className={shared.choice}>
                <input
                  type="checkbox"
                  checked={ticked}
                  onChange={() => onChange({ ticks: { ...ticks, [line]: !ticked } })}
                />
                {title}
              </label>
              {(done || deferred) && (
                <span className={shared.tag}>{t(done ? 'runs.state.done' : 'phasing.deferred')}</span>
              )}
              {joinable && joinButton(phase, joined)}
            </div>
            {sitting && safeguards(sitting, sitting === sittings.at(-1))}
          </li>
        )
      })}
    </ol>
  )
}
