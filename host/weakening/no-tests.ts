/** Reads from a passing check's output whether a test runner ran, and no test did. */
import { stripVTControlCharacters } from 'node:util'

/** How many tests a line says were run, given the numbers that its form captures. */
type Tally = (...numbers: number[]) => number

const none: Tally = () => 0
const some: Tally = () => 1
const first: Tally = (count = 0) => count
const less: Tally = (total = 0, skipped = 0) => total - skipped

/** For each line, the first form that matches decides. */
const SUMMARIES: [form: RegExp, tally: Tally][] = [
  // node:test and TAP, Bun, Mocha, Playwright and AVA
  [/^[#ℹ] pass +(\d+)$/, first],
  [/^(\d+) (?:pass|passing|(?:tests? )?passed|flaky)\b/, first],
  [/^\d+ tests? skipped$|^Running \d+ tests? using \d+ worker|^1\.\.0\b/, none],
  // Jest and Vitest
  [/^Tests:? .*?\b(\d+) (?:passed|failed)/, first],
  [/^Tests:? +(?:no tests|0 total|\d+ (?:skipped|todo))|^No test(?: file)?s (?:were )?found/i, none],
  // pytest, Cargo, nextest and Deno
  [/^(?:=+ |test result: \w+\. |ok \| |Summary .*: )?(?:\d+ \w+, )*(\d+) (?:passed|xpassed)\b/, first],
  [/^(?:=+ )?(?:no tests ran|(?:\d+ (?:skipped|deselected|xfailed|warnings?),? )+)\s?in [\d.]+/, none],
  // Go
  [/^ok\s.*\[no tests to run\]|^\?\s.*\[no test files\]|^--- SKIP: /, none],
  [/^ok\s+\S+\s+(?:[\d.]+s|\(cached\))|^--- PASS: /, some],
  // Maven and Gradle
  [/Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: (\d+)/, less],
  [/^(?:\[\w+\] )?(?:No tests to run|Tests are skipped)\.|^> Task \S*:test (?:NO-SOURCE|SKIPPED)$/, none],
  [/^> Task \S*:\w*[tT]est(?: UP-TO-DATE| FROM-CACHE)?$/, some],
  // RSpec, Minitest, Jasmine, ExUnit and Bats
  [/^(\d+) (?:examples?|specs?|tests?), \d+ failures?(?:, (\d+) (?:pending|skipped|excluded))?/, less],
  [/^(\d+) (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, (\d+) skips/, less],
  [/^ok \d+ (?!.*# (?:skip|todo))(?!- )/i, some],
  [/^ok \d+ .*# skip/i, none],
  // .NET, PHPUnit and CTest
  [/^(?:Passed|Skipped)! +- Failed: +\d+, Passed: +(\d+)|^Test summary: .*succeeded: (\d+)/, (a = 0, b = 0) => a + b],
  [/^No test (?:is available|matches the given)|^No tests executed!/, none],
  [/^OK \((\d+) tests?,/, first],
  [/^Tests: (\d+), Assertions: \d+(?:.*Skipped: (\d+))?/, less],
  [/^\d+% tests passed, \d+ tests failed out of (\d+)|^\[ +PASSED +\] (\d+) test/, (a = 0, b = 0) => a + b],
  // unittest, once its two lines are joined
  [/^Ran (\d+) tests? in [\d.]+s(?: OK \(skipped=(\d+))?/, less],
]

const LONGEST = 300

export function ranNoTests(output: string): boolean {
  const text = stripVTControlCharacters(output.replace(/^\uFEFF/, ''))
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(/^(Ran \d+ tests? in [\d.]+s)\n+(?=OK)/gm, '$1 ')
  const tallies = withoutVerboseOk(text.split('\n')).flatMap(line => {
    const bare = line.slice(0, LONGEST).trim()
    // A workspace's runner puts the package's name before each line.
    return tallyOf(bare) ?? tallyOf(bare.replace(/^(?:\[[^\]]*\]|\S+(?: \S+)?:) +/, '')) ?? []
  })
  return tallies.length > 0 && tallies.every(count => count <= 0)
}

/** Go calls a package "ok" though it skipped every test. Where it has listed the tests, they speak for themselves. */
function withoutVerboseOk(lines: string[]): string[] {
  let isListed = false
  return lines.filter(line => {
    isListed ||= line.startsWith('=== RUN ')
    const endsList = isListed && /^ok\s/.test(line)
    if (endsList) isListed = false
    return !endsList
  })
}

function tallyOf(line: string): number | undefined {
  const [form, tally] = SUMMARIES.find(([form]) => form.test(line)) ?? []
  return (
    form &&
    tally?.(
      ...form
        .exec(line)!
        .slice(1)
        .map(digits => Number(digits ?? 0)),
    )
  )
}
