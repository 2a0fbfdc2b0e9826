import type { Session } from '../dsh/port.ts'

/** How long a message may take from being sent to being logged. */
export const START_TIMEOUT_MS = 15_000

/** Resolves true once `reached` holds, or false after `timeoutMs`. */
export async function until(session: Session, reached: () => boolean, timeoutMs?: number): Promise<boolean> {
  if (reached()) return true
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const timer = timeoutMs === undefined ? undefined : setTimeout(resolve, timeoutMs, false)
  const unwatch = session.watch(() => {
    if (reached()) resolve(true)
  })
  try {
    return await promise
  } finally {
    clearTimeout(timer)
    unwatch()
  }
}
