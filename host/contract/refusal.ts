import type { ErrorCode, Failure, FailureDetails } from './errors.ts'

/** A failure with a code that the browser can word. */
export class Refusal extends Error {
  readonly failure: Failure

  constructor(code: ErrorCode, details: FailureDetails = {}) {
    super(details.detail === undefined ? code : `${code}: ${details.detail}`)
    this.failure = { ...details, code }
  }
}

export function failureOf(error: unknown, fallback: ErrorCode = 'internal'): Failure {
  if (error instanceof Refusal) return error.failure
  return { code: fallback, detail: error instanceof Error ? error.message : String(error) }
}

/** Runs `work`, and gives any error that has no code of its own this one. */
export async function orRefuse<T>(code: ErrorCode, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    const failure = failureOf(error, code)
    throw new Refusal(failure.code, failure)
  }
}

export function refuseIf(obstacle: Failure | null | undefined): void {
  if (obstacle) throw new Refusal(obstacle.code, obstacle)
}
