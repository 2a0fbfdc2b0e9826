import type { Catalog, Model, ModelChoice } from '../../host/contract.ts'

type Providers = Catalog['providers']

export function findModel(providers: Providers, choice: ModelChoice): Model | undefined {
  return providers.find(({ id }) => id === choice.provider)?.models.find(({ id }) => id === choice.model)
}

/** The composer's model can work without being listed, and has to stay selectable. */
export function including(providers: Providers, choice: ModelChoice): Providers {
  if (findModel(providers, choice)) return providers
  const efforts = choice.effort ? [{ id: choice.effort, name: choice.effort }] : []
  const model: Model = { id: choice.model, name: choice.model, efforts, contextWindow: null, takesImages: true }
  const own = providers.find(({ id }) => id === choice.provider)
  return own
    ? providers.map(provider => (provider === own ? { ...own, models: [model, ...own.models] } : provider))
    : [{ id: choice.provider, name: choice.provider, models: [model] }, ...providers]
}

// NFKC turns the full-width letters and spaces of a Chinese input method into plain ones.
const fold = (text: string) => text.normalize('NFKC').toLowerCase()

/** Keeps the models for which every word of the search occurs in their own or their provider's name or id. */
export function searchModels(providers: Providers, search: string): Providers {
  const words = fold(search).split(/\s+/)
  return providers
    .map(provider => ({
      ...provider,
      models: provider.models.filter(model => {
        const text = fold(`${provider.name} ${provider.id} ${model.name} ${model.id}`)
        return words.every(word => text.includes(word))
      }),
    }))
    .filter(provider => provider.models.length > 0)
}

/** The effort carries over where the new model has it. */
export function switchModel(effort: string | undefined, provider: string, model: Model): ModelChoice {
  return { provider, model: model.id, effort: model.efforts.find(({ id }) => id === effort)?.id }
}
