import type { CheckResult } from './check-result.ts'

/** A check that is running or was stopped has neither passed nor failed. */
export const hasFailed = (result: CheckResult | null | undefined): boolean =>
  result != null && !['running', 'passed', 'stopped'].includes(result.outcome)
