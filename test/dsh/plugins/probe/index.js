import { Session } from 'node:inspector/promises'

export const inject = ['connection', 'agents', 'tokenMeter']

/** Reads figures from inside DSH. It changes nothing. */
export function apply(ctx) {
  const inspector = new Session()

  const probes = {
    tokens: ({ sessionId }) => ctx.tokenMeter.measure(ctx.agents.get(sessionId).session).totalTokens,

    async trackAllocations() {
      inspector.connect()
      await inspector.post('HeapProfiler.startSampling', { samplingInterval: 512 })
    },

    /** Live bytes allocated since `trackAllocations`: by code whose URL includes `source`, and by all code. */
    async liveBytes({ source }) {
      await inspector.post('HeapProfiler.collectGarbage')
      const { profile } = await inspector.post('HeapProfiler.getSamplingProfile')
      const bytes = { own: 0, all: 0 }
      // A built-in has no URL, and allocates on behalf of its caller.
      const visit = (node, caller) => {
        const url = node.callFrame.url || caller
        bytes.all += node.selfSize
        if (url.includes(source)) bytes.own += node.selfSize
        for (const child of node.children) visit(child, url)
      }
      visit(profile.head, '')
      return bytes
    },
  }

  const handle = async (name, payload) => ({ ok: true, value: await probes[name](payload) ?? null })
  ctx.connection.rpc.handle('/probe', handle, { authority: 'loopback' })
}
