import type { CheckProposal } from './check-proposal.ts'

/** A phase as the plan gives it. */
export interface FoundPhase extends CheckProposal {
  title: string
  /** Where it starts, from 1. */
  line: number
  done?: boolean
  /** It is backlog or future work. */
  deferred?: boolean
  /** The plan asks for a person's approval after it. */
  approval?: boolean
}
