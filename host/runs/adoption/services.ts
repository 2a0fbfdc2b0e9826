import { Operations } from '../../session/operations.ts'
import type { RunServices } from '../engine/services.ts'
import type { Sources } from '../start/compose.ts'

export interface AdoptionServices extends RunServices, Sources {
  operations: Operations
  /** Since when executors are watched, in ms. */
  watching: { since: number }
}
