import type { ModelChoice } from './requests.ts'

/** Whatever the effort. */
export function sameModel(a: ModelChoice, b: ModelChoice): boolean {
  return a.provider === b.provider && a.model === b.model
}
