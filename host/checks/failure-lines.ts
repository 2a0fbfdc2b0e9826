/** Tells what a line of a test runner's or a compiler's output says. Pure. */

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => `(?:${source})`).join('|'))

/** A line that says that a test passed or began, whatever words are in that test's name. */
const PASS = anyOf(
  /^\s*(?:ok\b|# Subtest:|[✓✔√]|PASS\b|--- (?:PASS|SKIP)|=== (?:RUN|CONT|PAUSE)|\[INFO\])/,
  /\s(?:PASSED|SKIPPED|XFAIL)\b|\.\.\. (?:ok|ignored)$/,
  /^\s*not ok\b.*# (?:TODO|SKIP)/,
)

/** A line that names a test that failed, or a place that does not compile. */
const FAILURE = anyOf(
  /^\s*(?:not ok\b|Bail out!)/, // TAP
  /^\s*(?:FAIL\b|[✕✖✗×] |● (?!Console))/, // Jest, Vitest, node:test, go test and unittest
  /^\s+\d+\) \S/, // Mocha and RSpec
  /^_{3,} .* _{3,}$|^ERROR[: ]|\bFAILED\b/, // pytest, unittest, cargo and Gradle
  /^\s*--- FAIL|^panic: |^\S+\.go:\d+:\d+: /, // Go
  /^error(?:\[E\d+\])?: |^---- .* ----$/, // cargo
  /\berror (?:TS|CS)\d+|:\d+: (?:fatal )?error\b|^\s+\d+:\d+\s+error\s/, // Compilers, mypy and ESLint
  /^\[ERROR\] +\S|^FAILURE: |^e: |^\* What went wrong/, // Maven and Gradle
)

/** A line that says what went wrong. Tests that pass print such lines too. */
const CAUSE = anyOf(
  /^E {2,}\S|^>\s{2,}\S/, // pytest
  /^Traceback \(most recent call last\)|\bpanicked at\b|\bCaused by: /,
  /(?:Error|Exception)(?: \[\w+\])?(?::|$| at )/,
  /^\s*(?:[Ee]rror|[Ee]xpected|[Aa]ctual|Received|fatal): |^\s+\S+_test\.go:\d+: /,
)

/** A frame of a stack trace that lies outside the project. */
const FOREIGN_FRAME = /^\s.*(?:\bnode:[\w/]+:\d+|node_modules[\\/].*:\d+:\d+)|^\s+at (?:java\.base\/|org\.junit\.)/

type LineKind = 'pass' | 'failure' | 'cause' | 'other'

/** Only a line's beginning is read, so that the time stays linear in the length of the output. */
const READ_CHARS = 300

export function kindOf(line: string): LineKind {
  const start = line.slice(0, READ_CHARS)
  if (PASS.test(start)) return 'pass'
  if (FAILURE.test(start)) return 'failure'
  if (CAUSE.test(start)) return 'cause'
  return 'other'
}

export const isForeignFrame = (line: string): boolean => FOREIGN_FRAME.test(line.slice(0, READ_CHARS))
