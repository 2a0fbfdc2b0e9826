import type { ModelChoice } from './requests.ts'
import type { Catalog, Model } from './results.ts'

export function listedModel({ providers }: Catalog, { provider, model }: ModelChoice): Model | undefined {
  return providers.find(({ id }) => id === provider)?.models.find(({ id }) => id === model)
}

/** Whatever the effort. */
export function sameModel(a: ModelChoice, b: ModelChoice): boolean {
  return a.provider === b.provider && a.model === b.model
}
