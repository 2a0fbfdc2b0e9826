import type { CheckResult, Phase, Run } from '../../host/contract.ts'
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
  log: { id: '1000000000000-0123abcd', path: '/home/ada/.dsh/check.log', truncated: false },
}

export const checked = (phase: Phase, lastCheck: CheckResult | null): Phase => ({
  ...phase,
  check: passed.command,
  lastCheck,
})
export const checkFailed = checked(
  { ...runs.silent, state: 'needs-you', reason: 'check-failed', answer: 'One test still fails.' },
  failed,
)

/** The check of its second phase was run again after the run had finished. */
export const failedSince: Run = {
  ...runs.finished,
  state: 'done',
  reason: 'check-failed',
  cause: 1,
  causeNumber: '2',
  phases: runs.finished.phases.with(1, checked(runs.finished.phases[1]!, failed)),
}
