import { DeepSeekAdapter, resolveAdapterOptions } from '@deepseek-ai/dsh-llm-deepseek'

export const inject = ['llm']

const MODELS = [
  { id: 'acme-vision', name: 'Acme Vision', inputModalities: ['text', 'image'] },
  { id: 'acme-small', name: 'Acme Small', contextWindow: 16_000, maxTokens: 2000 },
]

/** Two more providers on the scripted model: Acme, and one that cannot list its models. */
export function apply(ctx) {
  const options = resolveAdapterOptions({ baseURL: process.env.DEEPSEEK_BASE_URL, models: MODELS })
  const provider = name => Object.assign(new DeepSeekAdapter({
    options: () => options,
    resolveApiKey: async () => 'scripted',
    resolveUserId: () => 'test',
    resolveAttachments: () => ctx.get('attachments'),
  }), { providerInfo: id => ({ id, name }) })

  ctx.llm.registerAdapter(['acme'], provider('Acme'))
  ctx.llm.registerAdapter(['offline'], Object.assign(provider('Offline Cloud'), {
    listModels: () => Promise.reject(new Error('The catalog is unreachable.')),
  }))
}
