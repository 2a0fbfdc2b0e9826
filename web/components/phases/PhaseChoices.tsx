import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Catalog } from '../../../host/contract.ts'
import type { Division } from '../../plan/division.ts'
import { type Arrangement, hasCheck, type Phasing } from '../../plan/phasing.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { CarriedChoices } from './CarriedChoices.tsx'
import { CheckField } from './CheckField.tsx'
import { MoreChoices } from './MoreChoices.tsx'
import { Omissions } from './Omissions.tsx'
import { OtherHeadings } from './OtherHeadings.tsx'
import css from './phases.module.css'
import { PhaseSwitches } from './PhaseSwitches.tsx'
import { PhaseTicks } from './PhaseTicks.tsx'
import { ResultCheck } from './ResultCheck.tsx'
import { StrongerModel } from './StrongerModel.tsx'

interface Props {
  /** Undefined until the first preview has come, and for a start whose division is settled. */
  arranged: Arrangement | undefined
  providers: Catalog['providers']
  /** Where the work is done, and with what permission. */
  place?: ReactNode
  tryButton?: ReactNode
  trialReport?: ReactNode
  /** Choices that are folded away if the plan runs in phases. */
  rare?: ReactNode
  onChange(change: Phasing): void
  children?: ReactNode
}

/** The choices before a fresh run. Those that decide how it goes unattended come first. */
export function PhaseChoices({ arranged, providers, place, tryButton, trialReport, rare, onChange, children }: Props) {
  const { t } = useTranslation()
  const phased = arranged?.phased === true
  const divide = (change: Partial<Division>) => onChange({ division: { ...arranged!.division, ...change } })

  const phases = ({ offer, division, sittings }: Arrangement) => (
    <>
      <Omissions gaps={offer.gaps} strayBoxes={offer.strayBoxes} />
      <CarriedChoices arranged={arranged!} />
      {sittings.length === 0 && (
        <Notice tone="warning">
          {t(offer.found.every(({ done }) => done) ? 'phasing.allDone' : 'phasing.noneTicked')}
        </Notice>
      )}
      <div className={shared.row}>
        <p className={`${shared.caption} ${css.hint}`}>{t('phasing.checksHint')}</p>
        {tryButton}
      </div>
      {trialReport}
      <PhaseTicks found={offer.found} division={division} sittings={sittings} onChange={divide} />
    </>
  )

  const whole = ({ offer, checked, check }: Arrangement) =>
    !offer.obstacle && (
      <>
        <ResultCheck
          checked={checked}
          check={check}
          leftOff={offer.proposal.leftOff}
          action={tryButton}
          onChange={onChange}
        />
        {trialReport}
      </>
    )

  const rareChoices = (
    <>
      {phased && arranged.sittings.length > 1 && (
        <CheckField
          labelled
          name={t('phasing.forAll')}
          placeholder={t('phasing.forAllHint')}
          value={arranged.division.checkForAll ?? ''}
          onChange={checkForAll => divide({ checkForAll, checks: {} })}
        />
      )}
      {phased && <p className={shared.caption}>{t('phasing.dividerHint')}</p>}
      {rare}
      {arranged && hasCheck(arranged) && (
        <StrongerModel
          providers={providers}
          value={arranged.strongerModel ?? null}
          onChange={strongerModel => onChange({ strongerModel })}
        />
      )}
    </>
  )

  return (
    <div className={shared.stack} data-wide={phased || arranged?.checked}>
      <div className={css.top}>
        <div className={shared.stack}>{place}</div>
        {arranged && arranged.offer.found.length > 0 && <PhaseSwitches arranged={arranged} onChange={onChange} />}
      </div>
      {arranged && (phased ? phases(arranged) : whole(arranged))}
      {!phased && rareChoices}
      {children}
      {arranged && (phased || (arranged.offer.found.length === 0 && !arranged.offer.obstacle)) && (
        <OtherHeadings
          offer={arranged.offer}
          starts={arranged.division.starts ?? []}
          onChange={starts => onChange({ phased: true, division: { ...arranged.division, starts } })}
        />
      )}
      {phased && (
        <MoreChoices openAtFirst={!!(arranged.strongerModel || arranged.division.checkForAll)}>
          {rareChoices}
        </MoreChoices>
      )}
    </div>
  )
}
