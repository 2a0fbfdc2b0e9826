// What tests need inside a real DSH: faults, probes and two more providers.
import { createFaults } from './faults.js'
import { createProbes } from './probes.js'
import { addProviders } from './providers.js'

export const inject = ['connection', 'llm']

export async function apply(ctx) {
  addProviders(ctx)
  const instruments = { fault: await createFaults(ctx), probe: createProbes(ctx) }

  async function handle({ group, name, argument }) {
    try {
      return { value: await instruments[group][name](argument) }
    } catch (error) {
      return { error: error.message }
    }
  }

  const { fetch, rpc } = ctx.connection
  if (!fetch) {
    rpc.handle('/instruments', async (_method, payload) => ({ ok: true, value: await handle(payload) }), {
      authority: 'loopback',
    })
    return
  }
  fetch.register({
    path: '/api/instruments/use',
    methods: ['POST'],
    requestBody: 'buffered',
    fetch: async request =>
      Response.json({ result: { ok: true, value: await handle((await request.json()).payload) } }),
  })
}
