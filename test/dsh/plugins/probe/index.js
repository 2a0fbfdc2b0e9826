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

    /** Live bytes allocated since `trackAllocations`: by all code, and by each function whose URL includes `source`. */
    async liveBytes({ source }) {
      await inspector.post('HeapProfiler.collectGarbage')
      const { profile } = await inspector.post('HeapProfiler.getSamplingProfile')
      const bytes = { all: 0, own: new Map() }
      // A built-in has no URL, and allocates on behalf of its caller.
      const visit = (node, caller) => {
        const frame = node.callFrame.url ? node.callFrame : caller
        bytes.all += node.selfSize
        if (frame.url.includes(source)) bytes.own.set(frame.functionName, (bytes.own.get(frame.functionName) ?? 0) + node.selfSize)
        for (const child of node.children) visit(child, frame)
      }
      visit(profile.head, { url: '' })
      return { all: bytes.all, own: Object.fromEntries(bytes.own) }
    },
  }

  const handle = async (name, payload) => ({ ok: true, value: await probes[name](payload) ?? null })
  ctx.connection.rpc.handle('/probe', handle, { authority: 'loopback' })
}
