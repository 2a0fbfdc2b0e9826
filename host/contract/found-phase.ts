/** A phase as the plan gives it. */
export interface FoundPhase {
  title: string
  /** Where it starts, from 1. */
  line: number
  /** A proposal. It runs only if a request names it. */
  check?: string
  done?: boolean
  /** It is backlog or future work. */
  deferred?: boolean
  /** The plan asks for a person's approval after it. */
  approval?: boolean
}
