/** This file says what an undo of single files does to a run. No phase counts as undone for it. */
import { outdated, withFailuresForgotten, withTestsRestored } from './apply-checks.ts'
import { attemptIn, currentAttempts } from './attempts.ts'
import { withAttempt } from './changing.ts'
import type { Amendment, UndoEvent } from './events.ts'
import type { Attempt, Run } from './run.ts'
import type { Undo } from './spans.ts'
import { holdingTests, type TestsRecord } from './tests-record.ts'

function amended(run: Run, { sessionId, span }: Amendment): Run {
  return withAttempt(run, sessionId, ({ checkpoints, ...attempt }) => ({
    ...attempt,
    checkpoints: checkpoints && { ...checkpoints, spans: [...checkpoints.spans, span] },
  }))
}

/** An attempt answers for the tests of its whole phase, so it is amended with any earlier one there. */
const isAmendedBy = (run: Run, amendments: Amendment[], { position }: Attempt): boolean =>
  amendments.some(({ sessionId }) => attemptIn(run, sessionId)?.position === position)

/** Changes what is known of the tests of the amended attempts. No pass holds until the files have been compared again. */
function withTests(run: Run, amendments: Amendment[], change: (tests: TestsRecord) => TestsRecord): Run {
  function changed(attempt: Attempt): Attempt {
    const isAmended = isAmendedBy(run, amendments, attempt)
    return isAmended && attempt.tests ? { ...attempt, tests: change(attempt.tests) } : attempt
  }
  return amendments.length > 0 ? { ...run, attempts: run.attempts.map(changed).map(outdated) } : run
}

/** Undoing the last of the tests that hold a phase does what Restore the tests would. */
function withFileTakenBack(run: Run, amendments: Amendment[], paths: string[]): Run {
  const freed = currentAttempts(run).find(attempt => {
    const holding = holdingTests(attempt.tests)
    const isAmended = isAmendedBy(run, amendments, attempt)
    return isAmended && holding.length > 0 && holding.every(({ path }) => paths.includes(path))
  })
  const after = freed ? withTestsRestored(run, freed.position) : run
  return withTests(after, amendments, tests => ({ ...tests, takenBack: [...(tests.takenBack ?? []), ...paths] }))
}

/** Tests that were judged without the files are judged anew. */
function withFilesBroughtBack(run: Run, amendments: Amendment[], paths: string[]): Run {
  return withTests(run, amendments, ({ takenBack = [], ...tests }) => {
    const rest = takenBack.filter(path => !paths.includes(path))
    return { ...tests, takenBack: rest, ...(rest.length === takenBack.length && { isDue: true }) }
  })
}

export function withFilesWritten(
  before: Run,
  undo: Undo,
  { outcome, amendments = [] }: Extract<UndoEvent, { type: 'undo-written' }>,
): Run {
  const run = amendments.reduce(amended, before)
  const left = new Set(outcome.left)
  // Putting a test back is itself a change since some of the failures. One that was not put back must be found again.
  if (undo.restoresTests)
    return withTestsRestored(left.size > 0 ? run : withFailuresForgotten(run, undo.position), undo.position)
  const paths = (undo.paths ?? []).filter(path => !left.has(path))
  const withFiles = undo.bringsBack ? withFilesBroughtBack : withFileTakenBack
  return withFiles({ ...run, lastUndo: { outcome } }, amendments, paths)
}
