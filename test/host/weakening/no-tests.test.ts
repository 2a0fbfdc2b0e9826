import { expect, test } from 'vitest'
import { ranNoTests } from '../../../host/weakening/no-tests.ts'

/** A runner, what it prints when no test ran, and what when some did. */
const OUTPUTS = [
  ['node:test', 'ℹ tests 0\nℹ pass 0\nℹ fail 0', 'ℹ tests 2\nℹ pass 1\nℹ skipped 1'],
  ['node:test as TAP', 'ok 1 - a # SKIP\n1..1\n# tests 1\n# pass 0', 'ok 1 - a\n1..1\n# pass 1'],
  ['Jest', 'No tests found, exiting with code 0', 'Tests:       1 skipped, 2 passed, 3 total'],
  ['Jest, all skipped', 'Tests:       2 skipped, 2 total', 'Tests:       10 passed, 10 total'],
  ['Vitest', 'No test files found, exiting with code 0', '      Tests  3 passed | 1 skipped (4)'],
  ['Vitest in colour', '\x1B[2m      Tests \x1B[22m \x1B[33m1 skipped\x1B[39m (1)', '\x1B[2m Tests \x1B[32m1 passed'],
  ['a workspace', 'libs/a test: No test files found, exiting', 'libs/b test:       Tests  3 passed (3)'],
  ['Mocha', '  0 passing (1ms)\n  2 pending', '  10 passing (9ms)'],
  ['Playwright', 'Running 2 tests using 1 worker\n  2 skipped', '  1 skipped\n  1 passed (2.0s)'],
  ['Bun', ' 0 pass\n 1 skip\n 0 fail', ' 4 pass\n 0 fail'],
  ['pytest', '===== 1 skipped, 2 warnings in 0.01s =====', '===== 1 passed, 1 skipped in 0.01s ====='],
  ['pytest -q', 'no tests ran in 0.01s', '20 passed in 0.31s'],
  ['unittest', 'Ran 1 test in 0.000s\n\nOK (skipped=1)', 'Ran 2 tests in 0.000s\n\nOK (skipped=1)'],
  ['Go', '?   \tm/a\t[no test files]\nok  \tm/b\t0.004s [no tests to run]', 'ok  \tm/c\t(cached)'],
  ['go test -v', '=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\nok  \tm/b\t0.004s', '--- PASS: TestB (0.00s)'],
  ['Cargo', 'test result: ok. 0 passed; 0 failed; 1 ignored', 'test result: ok. 3 passed; 0 failed; 0 ignored'],
  ['Maven', '[INFO] No tests to run.', '[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 1'],
  ['Gradle', '> Task :app:test NO-SOURCE', '> Task :core:test'],
  ['RSpec', '2 examples, 0 failures, 2 pending', '2 examples, 0 failures, 1 pending'],
  [
    'Minitest',
    '0 runs, 0 assertions, 0 failures, 0 errors, 0 skips',
    '2 runs, 2 assertions, 0 failures, 0 errors, 0 skips',
  ],
  ['.NET', 'No test is available in Taxi.dll.', 'Passed!  - Failed:     0, Passed:     4, Skipped:     0'],
  ['PHPUnit', 'Tests: 2, Assertions: 0, Skipped: 2.', 'OK (2 tests, 2 assertions)'],
  ['Bats', '1..1\nok 1 prints # skip later', '1..1\nok 1 prints'],
  ['CTest', 'No tests were found!!!', '100% tests passed, 0 tests failed out of 3'],
] as const

test.each(OUTPUTS)('%s', (_, none, some) => {
  expect(ranNoTests(none)).toBe(true)
  expect(ranNoTests(`\uFEFF${none.replaceAll('\n', '\r\n')}\r\n`)).toBe(true)
  expect(ranNoTests(some)).toBe(false)
  expect(ranNoTests(`${some}\n${none}`)).toBe(false)
})

test.each(['', '✓ built in 1.2s', 'Found 0 warnings and 0 errors.', 'All checks passed!', 'Copied 3 files\n2 skipped'])(
  '%j is no runner',
  output => expect(ranNoTests(output)).toBe(false),
)
