import type { CheckpointGap } from '../contract.ts'

/** No checkpoint can be taken, for a reason that the page can word. */
export class Unkept extends Error {
  readonly gap: CheckpointGap

  constructor(gap: CheckpointGap) {
    super([gap.reason, gap.detail].filter(Boolean).join(': '))
    this.gap = gap
  }
}

export function gapOf(error: unknown): CheckpointGap {
  if (error instanceof Unkept) return error.gap
  return { reason: 'failed', detail: error instanceof Error ? error.message : String(error) }
}
