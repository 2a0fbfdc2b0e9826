/** How a halt is written into DSH's log, and read back. */
import { type Halt, HALTS } from '../port.ts'
import type { Agent } from '../runtime/shapes.ts'

type Cause = Parameters<Agent['cancel']>[0]

/** Frozen, because Node adds a stack to an abort reason, and DSH then fails to log the end of the turn. */
export const causeOf = (halt: Halt): Cause => Object.freeze({ kind: 'hook', reason: `great-plan: ${halt}` })

export const haltIn = (cause: Cause | undefined): Halt | undefined =>
  HALTS.find(halt => causeOf(halt).reason === cause?.reason)
