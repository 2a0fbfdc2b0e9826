/** Whether a run goes in phases and is checked: as the user chooses it, and as the host is asked for it. */
import type { CheckProposal, ModelChoice, PhaseOffer, Safeguards } from '../../host/contract.ts'
import { type Division, type Sitting, sittingsOf } from './division.ts'
import { readTokenLimit } from './tokens.ts'

export interface Phasing {
  /** It goes phase by phase, if the plan has phases. */
  phased?: boolean
  automatic?: boolean
  division?: Division
  /** Whether a run without phases is checked, and by what. Until the user says, both are as the plan has it. */
  checked?: boolean
  check?: string
  /** Null once the user has chosen none. */
  strongerModel?: ModelChoice | null
  /** As typed. */
  tokenLimit?: string
}

/** The choices as they are drawn. The request is made from this alone, so it holds no check that is not on screen. */
export interface Arrangement extends Phasing {
  offer: PhaseOffer
  division: Division
  phased: boolean
  /** Also while it is not `phased`. */
  sittings: Sitting[]
  checked: boolean
  check: string
  /** That check, if it is on and is the user's own. */
  typedCheck?: string
  /** Those in force, one for each session. */
  checks: string[]
}

export interface PhasingRequest extends Safeguards {
  phases?: number[][]
  starts?: number[]
  automatic?: boolean
}

export const hasCheck = ({ checks }: Arrangement) => checks.some(check => check.trim() !== '')

/** The check of a run without phases, on any route. */
export function wholeCheck(proposal: CheckProposal | undefined, phasing: Pick<Phasing, 'checked' | 'check'>) {
  const check = phasing.check ?? proposal?.check ?? ''
  const checked = proposal !== undefined && (phasing.checked ?? check.trim() !== '')
  return { checked, check, checks: checked && check.trim() !== '' ? [check] : undefined }
}

export function arrange(offer: PhaseOffer, phasing: Phasing, division: Division): Arrangement {
  const { found, obstacle } = offer
  const phased = !!phasing.phased && !obstacle && found.length > 0
  const proposal = obstacle ? undefined : offer.proposal
  const { checked, check } = wholeCheck(proposal, phasing)
  const typedCheck = checked && check.trim() !== '' && check !== proposal?.check ? check : undefined
  const sittings = sittingsOf(found, division, typedCheck)
  const checks = phased ? sittings.map(sitting => sitting.check) : [checked ? check : '']
  return { ...phasing, offer, division, phased, sittings, checked, check, typedCheck, checks }
}

/** Not while no phase is ticked, nor before the host has listed the phases that the user started by hand. */
function isDivided({ offer, division, phased, sittings }: Arrangement): boolean {
  return (offer.starts ?? []).join() === (division.starts ?? []).join() && !(phased && sittings.length === 0)
}

const limitOf = ({ phased, automatic, tokenLimit = '' }: Arrangement) =>
  phased && automatic ? readTokenLimit(tokenLimit) : null

export const canStart = (arranged: Arrangement | undefined) =>
  !arranged || (isDivided(arranged) && limitOf(arranged) !== undefined)

export function requestOf(arranged: Arrangement | undefined): PhasingRequest {
  if (!arranged) return {}
  const { phased, division, sittings, checks, strongerModel } = arranged
  const { starts } = division
  if (!isDivided(arranged)) return { starts }
  const checking = hasCheck(arranged) && { checks, strongerModel: strongerModel ?? undefined }
  if (!phased) return { starts, ...checking }
  // The last one's pause holds once a phase is added after it.
  const pauseAfter = sittings.flatMap(({ pause }, position) => (pause ? [position] : []))
  const phases = sittings.map(({ places }) => places)
  const tokenLimit = limitOf(arranged)
  return {
    starts,
    phases,
    automatic: arranged.automatic,
    ...checking,
    ...(pauseAfter.length > 0 && { pauseAfter }),
    ...(tokenLimit && { tokenLimit }),
  }
}
