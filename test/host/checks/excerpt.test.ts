import fc from 'fast-check'
import { expect, test } from 'vitest'
import { excerptOf, GAP } from '../../../host/checks/excerpt.ts'
import { countChars, LIMITS } from '../../../host/contract.ts'

const FAILING = [2, 4, 6, 8, 10]
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n + 1)).join('\n')

/** What each runner prints for a test that passes, and for one that fails with the value `got`. */
const RUNNERS = {
  'TAP': [
    n => `# Subtest: no Error: ${n}\nok ${n} - FAILED login ${n}\n  ---\n  duration_ms: 0.2\n  ...`,
    (n, got) => `not ok ${n} - case-${n}\n  ---\n  duration_ms: 0.9\n  error: |-\n    Not equal:\n\n    ${got}\n  ...`,
  ],
  'Jest': [
    n => `PASS src/part${n}.test.js`,
    (n, got) => `FAIL src/a.test.js\n  ● case-${n}\n\n    expect(a).toBe(b)\n\n    Expected: 0\n    Received: ${got}\n`,
  ],
  'Vitest': [
    n => ` ✓ a.test.js > ${n} 0ms`,
    (n, got) => ` FAIL  a.test.js > case-${n}\nAssertionError: expected ${got}`,
  ],
  'pytest': [
    n => `test_a.py::test_n[${n}] PASSED`,
    (n, got) =>
      `_____ case-${n} _____\n${lines(50, k => `        step(${k})`)}\n>       assert a\nE       assert ${got}`,
  ],
  'go test': [
    n => `ok  \texample.com/part${n}\t0.01s`,
    (n, got) => `--- FAIL: case-${n} (0.00s)\n    a_test.go:4: got ${got}`,
  ],
  'go test -v': [
    n => `=== RUN   Test${n}\n--- PASS: Test${n} (0.00s)`,
    (n, got) => `=== RUN   case-${n}\n    a_test.go:4: differs\n        ${got}\n--- FAIL: case-${n} (0.00s)`,
  ],
  'cargo test': [
    n => `test t${n} ... ok`,
    (n, got) => `---- case-${n} stdout ----\n\nthread 't' panicked at r.rs:2:17:\nassertion failed\n  left: ${got}`,
  ],
  'cargo build': [
    n => `   Compiling part${n} v0.1.0`,
    (n, got) => `error[E0308]: mismatched types\n --> src/case-${n}.rs:2:5\n  |\n2 |     ${got}`,
  ],
  'tsc': [n => `Building project ${n}...`, (n, got) => `case-${n}.ts(3,7): error TS2322: Type '${got}' is wrong.`],
  'Maven': [
    n => `[INFO] Tests run: 1, Failures: 0, Errors: 0 -- in Part${n}Test`,
    (n, got) =>
      `[ERROR] case-${n} -- Time elapsed: 0.01 s <<< FAILURE!\norg.opentest4j.AssertionFailedError: was <${got}>`,
  ],
  'Gradle': [
    n => `> Task :part${n}:test`,
    (n, got) => `AppTest > case-${n}() FAILED\n    java.lang.AssertionError at AppTest.java:${got}`,
  ],
  'a traceback': [
    n => `step ${n} is done`,
    (n, got) => `Traceback (most recent call last):\n  File "case-${n}.py", line 3\n    run()\nValueError: ${got}`,
  ],
}

test.each(Object.entries(RUNNERS))('five early failures in a long output of %s are all shown', (_, [passes, fails]) => {
  const printed = `${lines(2000, n => (FAILING.includes(n) ? fails(n, 77_000 + n) : passes(n)))}\nTHE END`
  const { output, cut } = excerptOf([printed, ''], true)
  expect(FAILING.flatMap(n => [`case-${n}`, `${77_000 + n}`]).filter(fact => !output.includes(fact))).toEqual([])
  expect([cut, output.endsWith('THE END'), output.includes(GAP)]).toEqual([true, true, true])
})

test('tests that passed do not fill the room beside a failure, nor do errors that they logged take it', () => {
  const printed = lines(3000, n => (n === 900 ? 'not ok 900\n  error: THE CAUSE' : `ok ${n}\nError: expected ${n}`))
  const { output, failuresPicked } = excerptOf([printed], true)
  expect([output.includes('not ok 900\n  error: THE CAUSE'), failuresPicked]).toEqual([true, true])
  expect(output.match(/^ok /gm).length).toBeLessThan(5)
})

test('of very many failures the first are explained', () => {
  const { output } = excerptOf([`${lines(5000, n => `not ok ${n}\n  error: cause ${n}.`)}\n# fail 5000`], true)
  expect(output).toMatch(/^not ok 1\n {2}error: cause 1\.[^]*# fail 5000$/)
})

test('a short error is kept beside the end of a long log', () => {
  const { output, failuresPicked } = excerptOf([lines(9000, String), 'no space left'], true)
  expect([output, failuresPicked]).toEqual([
    expect.stringMatching(/^\[…\]\n8\d{3}\n[^]*\n9000\nno space left$/),
    undefined,
  ])
})

test('a short output is kept whole', () => {
  const full = '🙂'.repeat(LIMITS.checkOutputChars - 2)
  expect(excerptOf([full, 'a'], true)).toEqual({ output: `${full}\na`, cut: false })
})

test('an excerpt fits, has whole characters, keeps the order, and marks each place where it leaves something out', () => {
  const starts = fc.constantFrom('ok ', 'not ok ', 'TypeError: ', '', '  at x (node:internal/a:1:2) ')
  const line = fc.tuple(starts, fc.oneof(fc.nat(20), fc.nat(600)))
  const stream = fc.array(line, { maxLength: 150, size: 'max' })
  const property = fc.property(stream, stream, fc.boolean(), (out, err, hasFailed) => {
    let count = 0
    const texts = [out, err].map(some =>
      some.map(([start, size]) => `${start}<${count++}>${'🙂'.repeat(size)}.`).join('\n'),
    )
    const { output } = excerptOf(texts, hasFailed)
    expect([countChars(output) <= LIMITS.checkOutputChars, output.isWellFormed()]).toEqual([true, true])
    const numbers = [...output.matchAll(/<(\d+)>/g)].map(([, number]) => Number(number))
    const expected = [...numbers, count].flatMap((n, at) => (n > (numbers[at - 1] ?? -1) + 1 ? [GAP, n] : [n]))
    const shown =
      output === '' ? [] : output.split('\n').map(text => (text === GAP ? GAP : Number(/<(\d+)>/.exec(text)[1])))
    expect([[...shown, count], numbers]).toEqual([expected, numbers.toSorted((a, b) => a - b)])
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})
