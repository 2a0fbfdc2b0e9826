import { setTimeout as sleep } from 'node:timers/promises'

/** Resolves with the first truthy result of `check`. */
export async function until<T>(
  what: string,
  check: () => T | Promise<T>,
  timeoutMs = 30_000,
): Promise<Exclude<NonNullable<T>, false>> {
  const deadline = Date.now() + timeoutMs
  // Ever more seldom, since each look takes time from the DSH that it waits for.
  let pauseMs = 5
  do {
    const result = await check()
    if (result) return result as Exclude<NonNullable<T>, false>
    await sleep((pauseMs = Math.min(pauseMs * 1.5, 50)))
  } while (Date.now() < deadline)
  throw new Error(`Waited ${timeoutMs / 1000} s for ${what}.`)
}
