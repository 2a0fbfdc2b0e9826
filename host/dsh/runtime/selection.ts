import type { ModelChoice } from '../../contract.ts'
import type { Selection } from './shapes.ts'

export function toChoice({ provider, model, reasoningEffort }: Selection): ModelChoice {
  return reasoningEffort === undefined ? { provider, model } : { provider, model, effort: reasoningEffort }
}

/** Without an undefined field, which DSH's log refuses. */
export function toSelection({ provider, model, effort }: ModelChoice): Selection {
  return effort === undefined ? { provider, model } : { provider, model, reasoningEffort: effort }
}
