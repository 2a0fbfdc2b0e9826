import * as deepseek from '@deepseek-ai/dsh-llm-deepseek'

/** Automatic compaction starts at about 32,000 tokens: DSH keeps 65,536 of a window free. */
const MEDIUM_WINDOW = 100_000

const MODELS = [
  { id: 'acme-vision', name: 'Acme Vision', inputModalities: ['text', 'image'] },
  { id: 'acme-small', name: 'Acme Small', contextWindow: 16_000, maxTokens: 2000 },
  { id: 'acme-medium', name: 'Acme Medium', contextWindow: MEDIUM_WINDOW, maxTokens: 2000 },
]

/** Two more providers on the scripted model: Acme, and one that cannot list its models. */
export function addProviders(ctx) {
  const options = deepseek.resolveAdapterOptions({ baseURL: process.env.DEEPSEEK_BASE_URL, models: MODELS })
  const provider = name =>
    Object.assign(
      new deepseek.DeepSeekAdapter({
        options: () => options,
        resolveUserId: () => 'test',
        resolveAttachments: () => ctx.get('attachments'),
        resolveAuth: async () => ({ headers: { 'x-api-key': 'scripted' } }),
        discoverModels: async id => options.models.map(model => deepseek.catalogModelInfo(id, model)),
        prepareExtensions: async () => ({ fields: {}, accept: async () => {} }),
      }),
      { providerInfo: id => ({ id, name }) },
    )

  ctx.llm.registerAdapter(['acme'], provider('Acme'))
  ctx.llm.registerAdapter(
    ['offline'],
    Object.assign(provider('Offline Cloud'), {
      listModels: () => Promise.reject(new Error('The catalog is unreachable.')),
    }),
  )
}
