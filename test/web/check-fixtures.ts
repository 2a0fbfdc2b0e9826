import type { CheckResult, Phase } from '../../host/contract.ts'
import * as runs from './run-fixtures.ts'

export const passed: CheckResult = {
  command: 'npm test -- upload',
  outcome: 'passed',
  exitCode: 0,
  output: 'Tests  12 passed (12)',
  cut: false,
  at: 1e12,
  ms: 3200,
}
export const failed: CheckResult = {
  ...passed,
  outcome: 'failed',
  exitCode: 1,
  output: 'FAIL  upload.test.ts > 重试 <b>five</b> times\nexpected 4 to be 5',
  cut: true,
}

export const checked = (phase: Phase, lastCheck: CheckResult | null): Phase => ({
  ...phase,
  check: passed.command,
  lastCheck,
})
export const checkFailed = checked({ ...runs.silent, reason: 'check-failed', answer: 'One test still fails.' }, failed)
