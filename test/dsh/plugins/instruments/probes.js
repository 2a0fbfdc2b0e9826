import { Session } from 'node:inspector/promises'

/** Looks inside DSH. */
export function createProbes(ctx) {
  const inspector = new Session()

  return {
    run: ({ source, argument }) => new Function(`return ${source}`)()(ctx, argument),

    tokens: ({ sessionId }) => ctx.get('tokenMeter').measure(ctx.get('agents').get(sessionId).session).totalTokens,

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
        if (frame.url.includes(source))
          bytes.own.set(frame.functionName, (bytes.own.get(frame.functionName) ?? 0) + node.selfSize)
        for (const child of node.children) visit(child, frame)
      }
      visit(profile.head, { url: '' })
      return { all: bytes.all, own: Object.fromEntries(bytes.own) }
    },
  }
}
