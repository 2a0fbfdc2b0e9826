/** Long computations that can pause. The host has one thread, and every session and page waits while we hold it. */
import { setImmediate } from 'node:timers/promises'

/** Yields wherever it could pause. */
export type Work<T> = Generator<void, T, void>

const SLICE_MS = 10

export function atOnce<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next()
    if (step.done) return step.value
  }
}

export async function inSlices<T>(work: Work<T>): Promise<T> {
  for (let since = performance.now(); ;) {
    const step = work.next()
    if (step.done) return step.value
    if (performance.now() - since < SLICE_MS) continue
    await setImmediate()
    since = performance.now()
  }
}
