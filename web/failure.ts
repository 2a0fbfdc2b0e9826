import type { ErrorCode, FailureDetails } from '../host/contract.ts'

/** A failure from the host, or one of the few that only the browser can meet. */
export interface Problem extends FailureDetails {
  code: ErrorCode | 'unreachable' | 'session-not-opened' | 'session-archived' | 'not-dismissed'
}

export class ProblemError extends Error {
  readonly problem: Problem

  constructor(problem: Problem) {
    super(problem.code)
    this.problem = problem
  }
}

export function problemOf(error: unknown): Problem {
  return error instanceof ProblemError ? error.problem : { code: 'internal', detail: String(error) }
}

/** For `catch`: gives a rejection from DSH a code that we can word. */
export function failAs(code: Problem['code']) {
  return (cause: Error): never => {
    throw new ProblemError({ code, detail: cause.message })
  }
}
