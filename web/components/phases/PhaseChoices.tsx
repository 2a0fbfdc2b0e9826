import { useTranslation } from 'react-i18next'
import type { Catalog } from '../../../host/contract.ts'
import type { Division } from '../../plan/division.ts'
import { type Arrangement, hasCheck, type Phasing } from '../../plan/phasing.ts'
import { Notice } from '../controls/Notice.tsx'
import { SettingRow } from '../controls/SettingRow.tsx'
import shared from '../controls/shared.module.css'
import { Switch } from '../controls/Switch.tsx'
import { TokenLimitField } from '../tokens/TokenLimitField.tsx'
import { CheckField } from './CheckField.tsx'
import { Omissions } from './Omissions.tsx'
import { OtherHeadings } from './OtherHeadings.tsx'
import { PhaseTicks } from './PhaseTicks.tsx'
import { ResultCheck } from './ResultCheck.tsx'
import { StrongerModel } from './StrongerModel.tsx'

interface Props {
  arranged: Arrangement
  providers: Catalog['providers']
  onChange(change: Phasing): void
}

/** Beside a run's first message: whether it goes phase by phase, and how its work is checked. */
export function PhaseChoices({ arranged, providers, onChange }: Props) {
  const { t } = useTranslation()
  const { offer, division, sittings, phased, checked } = arranged
  const { found, obstacle } = offer
  const done = found.filter(phase => phase.done).length
  const divide = (change: Partial<Division>) => onChange({ division: { ...division, ...change } })
  const summary = [
    done > 0 && t('phasing.done', { done, total: found.length }),
    sittings.length > 0 && t('runs.sessions', { count: sittings.length }),
  ]

  const toggle = (key: 'phased' | 'automatic', label: string, description?: string) => (
    <SettingRow dense label={label} description={obstacle ? t(`errors.${obstacle.code}`) : description}>
      {control => (
        <Switch {...control} checked={!!arranged[key]} disabled={!!obstacle} onChange={on => onChange({ [key]: on })} />
      )}
    </SettingRow>
  )

  return (
    <div className={shared.stack} data-wide={phased}>
      {found.length > 0 && toggle('phased', t('runs.phaseByPhase'), summary.filter(Boolean).join(' · '))}
      {phased && (
        <>
          {toggle('automatic', t('runs.automatic'), t('runs.automaticHint'))}
          {arranged.automatic && (
            <TokenLimitField value={arranged.tokenLimit ?? ''} onChange={tokenLimit => onChange({ tokenLimit })} />
          )}
          <Omissions gaps={offer.gaps} strayBoxes={offer.strayBoxes} />
          {sittings.length === 0 && (
            <Notice tone="warning">{t(done === found.length ? 'phasing.allDone' : 'phasing.noneTicked')}</Notice>
          )}
          <p className={shared.caption}>
            {t('phasing.checksHint')} {t('phasing.dividerHint')}
          </p>
          <PhaseTicks found={found} division={division} sittings={sittings} onChange={divide} />
        </>
      )}
      {(phased || (found.length === 0 && !obstacle)) && (
        <OtherHeadings
          offer={offer}
          starts={division.starts ?? []}
          onChange={starts => onChange({ phased: true, division: { ...division, starts } })}
        />
      )}
      {phased && sittings.length > 1 && (
        <CheckField
          labelled
          name={t('phasing.forAll')}
          placeholder={t('phasing.forAllHint')}
          value={division.checkForAll ?? ''}
          onChange={checkForAll => divide({ checkForAll, checks: {} })}
        />
      )}
      {!phased && !obstacle && (
        <ResultCheck checked={checked} check={arranged.check} leftOff={offer.proposal.leftOff} onChange={onChange} />
      )}
      {hasCheck(arranged) && (
        <StrongerModel
          providers={providers}
          value={arranged.strongerModel ?? null}
          onChange={strongerModel => onChange({ strongerModel })}
        />
      )}
    </div>
  )
}
