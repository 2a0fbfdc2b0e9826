import type { ModelChoice } from './requests.ts'
import type { Catalog, Model } from './results.ts'

export function listedModel({ providers }: Catalog, { provider, model }: ModelChoice): Model | undefined {
  return providers.find(({ id }) => id === provider)?.models.find(({ id }) => id === model)
}

export function sameChoice(a: ModelChoice, b: ModelChoice): boolean {
  return sameModel(a, b) && a.effort === b.effort
}

/** Whatever the effort. */
export function sameModel(a: ModelChoice, b: ModelChoice): boolean {
  return a.provider === b.provider && a.model === b.model
}
