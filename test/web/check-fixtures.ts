import type { ChangedFile, CheckResult, Phase, Run, TestChange } from '../../host/contract.ts'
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
  finding: phase.finding && lastCheck ? (lastCheck.outcome === 'passed' ? 'passed' : 'failed') : phase.finding,
})
export const checkFailed = checked(
  { ...runs.silent, state: 'needs-you', reason: 'check-failed', answer: 'One test still fails.' },
  failed,
)

export const green: Run = {
  ...runs.finished,
  verdict: runs.verdict(),
  phases: runs.finished.phases.map(phase => checked(phase, passed)),
  can: { ...runs.finished.can, checkAgain: true },
}

/** The check of its second phase was run again after the run had finished. */
export const failedSince: Run = {
  ...green,
  state: 'done',
  reason: 'check-failed',
  cause: 1,
  causeNumber: '2',
  verdict: runs.verdict({ failed: 1 }),
  phases: green.phases.with(1, checked(green.phases[1]!, failed)),
}

/** A later phase broke what the second one's check guards. */
export const finalFailed: Run = {
  ...failedSince,
  finalCheck: failed,
  phases: green.phases.with(1, { ...green.phases[1]!, finding: 'failed' }),
}

export const changedSince: Run = {
  ...green,
  verdict: runs.verdict({ changed: true }),
  phases: green.phases.map(phase => ({ ...phase, finding: 'outdated', changedSinceCheck: true })),
}

export const tests: TestChange[] = [
  { path: 'package.json', kind: 'configuration', holds: false },
  { path: 'test/重试 <b>.test.ts', kind: 'skipped', holds: true },
]
export const testFiles: ChangedFile[] = tests.map(({ path }) => ({ path, status: 'modified', added: 1, deleted: 1 }))

/** Its first phase has no check, and its second changed tests, which the user accepted. */
export const amber: Run = {
  ...green,
  verdict: runs.verdict({ unchecked: 1, testsChanged: 2 }),
  phases: [
    runs.finished.phases[0]!,
    { ...green.phases[1]!, tests: tests.map(test => ({ ...test, holds: false })) },
    green.phases[2]!,
  ],
}

const held = runs.run({ ...checked(runs.silent, passed), state: 'needs-you', reason: 'tests-changed', tests })
export const testsHeld: Run = {
  ...held,
  waysOn: ['restore-tests', 'accept-tests', 'go-on', 'redo', 'end'],
  can: { ...held.can, tests: 1 },
}
