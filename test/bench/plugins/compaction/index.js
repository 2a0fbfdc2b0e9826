export const inject = ['agents', 'agentPresets', 'connection', 'sessions', 'tokenMeter', 'tools']

/** Node strips no types under node_modules, so the benchmark's inside half is loaded from the checkout. */
export async function apply(ctx) {
  const { serve } = await import(process.env.BENCH_COMPACTION)
  serve(ctx)
}
