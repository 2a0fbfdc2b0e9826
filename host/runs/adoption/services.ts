import type { Operations } from '../../session/operations.ts'
import type { RunServices } from '../engine/services.ts'
import type { ComposingServices } from '../start/compose.ts'

export interface AdoptionServices extends RunServices, ComposingServices {
  operations: Operations
  /** Since when executors are watched, in ms. */
  watching: { since: number }
}
