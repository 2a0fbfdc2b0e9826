/** This file says what checks, and the changes that call for them, do to a run. */
import { type CheckResult, joinChecks, type TestChange } from '../../contract.ts'
import { attemptIn, currentAttempts, gapIn, hasArrived, isComparable, isDone } from './attempts.ts'
import { leftBehind, withAttempt } from './changing.ts'
import { checked, cutOff, holdsReport, type Occasion, type Pass, passesOf } from './check-record.ts'
import { finalCheckOf } from './due-checks.ts'
import type { CheckEvent } from './events.ts'
import { type Attempt, checkOf, isOverFor, type Run, takesReports } from './run.ts'
import {
  holdingTests,
  type LateChange,
  lateChangesOf,
  testChangesOf,
  type TestsRecord,
  withFailure,
  withoutFailures,
} from './tests-record.ts'

const NEVER_RUN = { outcome: 'stopped', exitCode: null, output: '', cut: false, at: 0, ms: 0 } as const

export function applyCheckEvent(run: Run, event: CheckEvent): Run {
  if (event.type === 'acted') return afterAction(run, event.sessionId)
  const isDecided = event.type === 'tests-accepted'
  const before = isDecided ? withFailuresForgotten(run, attemptIn(run, event.sessionId)?.position) : run
  return withAttempt(before, event.sessionId, attempt => {
    const { check, tests } = attempt
    switch (event.type) {
      case 'checked': {
        const failed = event.failedAt && { tests: withFailure(tests, event.failedAt) }
        return withCheckResult(run, { ...attempt, ...failed }, event.result, event)
      }
      case 'final-checked':
        return { ...attempt, finalCheck: { last: event.result, files: event.files, covers: event.covers } }
      case 'compared':
        return withPasses(attempt, pass => {
          const { directory, fingerprint } = pass.files ?? {}
          if (directory !== event.directory || (fingerprint === undefined && event.fingerprint !== null)) return pass
          const unseen = event.fingerprint === null ? pass.unseen : undefined
          return { ...pass, changed: fingerprint !== event.fingerprint || undefined, unseen }
        })
      case 'not-compared':
        return withPasses(attempt, pass => (isComparable(attempt, pass) ? { ...pass, unseen: true } : pass))
      case 'still-passes':
        return { ...attempt, owesCheck: undefined }
      case 'sent-on': {
        const told = {
          check: check && { ...check, untold: undefined },
          tests: tests && { ...tests, restored: undefined },
        }
        return { ...owing(run, attempt), ...told }
      }
      case 'judged': {
        const judged = {
          ...tests,
          ...withLateChanges(attempt, withEarlierChanges(attempt, event.changes), event.afterFailure),
          unseen: !event.changes || event.isPartial || undefined,
          isDue: undefined,
          restored: undefined,
          takenBack: undefined,
        }
        return { ...attempt, tests: holdingTests(judged).length > 0 ? judged : withoutFailures(judged) }
      }
      case 'tests-accepted': {
        const accepted = [...(tests?.accepted ?? []), ...holdingTests(tests)]
        return { ...attempt, tests: { ...tests, accepted }, acknowledged: true }
      }
    }
  })
}

/** What was found in checkpoints stays known when those can no longer be read. */
function withEarlierChanges(attempt: Attempt, found: TestChange[] | undefined): TestChange[] {
  const wereLost = ['cleared', 'dropped', 'damaged'].includes(gapIn(attempt)?.reason ?? '')
  if (found && !wereLost) return found
  const earlier = testChangesOf(attempt.tests)
  return [...earlier, ...(found ?? []).filter(({ path }) => !earlier.some(change => change.path === path))]
}

/**
 * A change after a failed check stays listed once it has been accepted, although that failure is forgotten. Accepting it
 * does not cover another change to the file, after another failure.
 */
function withLateChanges(attempt: Attempt, found: TestChange[], fresh: LateChange[] = []): TestsRecord {
  const { tests } = attempt
  const isIn = (some: { path: string }[], path: string): boolean => some.some(one => one.path === path)
  const accepted = tests?.accepted?.filter(({ path }) => !isIn(fresh, path))
  const kept = lateChangesOf(tests).filter(({ path }) => isIn(accepted ?? [], path))
  const earlier = testChangesOf(tests).filter(({ path }) => isIn(kept, path))
  const isHeldAnew = (path: string): boolean => found.some(change => change.path === path && change.holds)
  const staying = earlier.filter(({ path }) => !isHeldAnew(path))
  const afterFailure = [...fresh, ...kept]
  return {
    accepted,
    changes: [...found.filter(({ path }) => !isIn(staying, path)), ...staying],
    afterFailure: afterFailure.length > 0 ? afterFailure : undefined,
  }
}

/** The user has decided about all that followed the phase's failed checks, in whichever attempt. */
export function withFailuresForgotten(run: Run, position: number | undefined): Run {
  const attempts = run.attempts.map(attempt =>
    attempt.position === position && attempt.tests ? { ...attempt, tests: withoutFailures(attempt.tests) } : attempt,
  )
  return { ...run, attempts }
}

function withPasses(attempt: Attempt, change: <T extends Pass>(pass: T) => T): Attempt {
  const { check, finalCheck } = attempt
  const passes = passesOf(attempt)
  return {
    ...attempt,
    ...(check && passes.includes(check) && { check: change(check) }),
    ...(finalCheck && passes.includes(finalCheck) && { finalCheck: change(finalCheck) }),
  }
}

/** A later attempt is about to change the files. */
export const outdated = (attempt: Attempt): Attempt => withPasses(attempt, pass => ({ ...pass, changed: true }))

/** Only the latest work of a run that is still going is checked by itself. */
export function owing(run: Run, attempt: Attempt): Attempt {
  const isLatest = attempt === run.attempts.findLast(hasArrived)
  if (!isLatest || isOverFor(run, attempt) || attempt.marked) return attempt
  return { ...attempt, finalCheck: undefined, owesCheck: checkOf(run, attempt.position) ? 'due' : undefined }
}

function afterAction(run: Run, sessionId: string): Run {
  let after = withAttempt(run, sessionId, attempt => {
    const isJudged = !isOverFor(run, attempt)
    return { ...owing(run, attempt), ...(isJudged && { tests: { ...attempt.tests, isDue: true } }) }
  })
  for (const other of currentAttempts(run)) {
    after = withAttempt(after, other.sessionId, attempt =>
      withPasses(attempt, pass => (isComparable(other, pass) ? pass : { ...pass, changed: true })),
    )
  }
  return after
}

/**
 * Records that a check has begun or ended. If the user ran it and it passed, the run may go past work that has ended.
 */
function withCheckResult(run: Run, before: Attempt, result: CheckResult, occasion: Occasion): Attempt {
  const check = checked(before.check, result, occasion)
  // What the executor does while the check runs calls for another.
  const attempt = result.outcome === 'running' ? { ...before, owesCheck: undefined } : before
  if (occasion.gated || result.outcome !== 'passed') return { ...attempt, check, acknowledged: false }
  // An executor that was blocked, stopped or cut off has not come to the end of its work, whatever the check says.
  const hasEnded =
    holdsReport(attempt.check) || (takesReports(run, attempt.position) && attempt.seen?.progress.reason === 'no-report')
  if (!hasEnded) return { ...attempt, check, acknowledged: isDone(attempt) }
  return { ...leftBehind(attempt), check: { ...check, upheld: true }, acknowledged: true }
}

const lateChangesKept = (tests: TestsRecord | undefined): TestChange[] =>
  testChangesOf(tests).filter(({ path, holds }) => !holds && lateChangesOf(tests).some(late => late.path === path))

/** The phase is checked again, with all its tries, and then its tests are looked at again. */
export function withTestsRestored(run: Run, position: number): Run {
  return withAttempt(run, currentAttempts(run)[position]!.sessionId, attempt => {
    const { check, tests } = attempt
    const restored = holdingTests(tests).map(({ path }) => path)
    return {
      ...outdated(owing(run, attempt)),
      ...(check && { check: { ...check, failures: 0, changed: true } }),
      tests: { ...tests, changes: lateChangesKept(tests), isDue: true, restored },
    }
  })
}

/** A restart stops the checks that were running, and no check follows by itself from what came before it. */
export function withChecksCutOff(run: Run, atWork: string[]): Run {
  const attempts = run.attempts.map(({ check, finalCheck, ...attempt }): Attempt => {
    const isPaused = attempt.owesCheck && !atWork.includes(attempt.sessionId)
    return {
      ...attempt,
      ...(check && { check: { ...cutOff(check), failures: 0 } }),
      ...(finalCheck && { finalCheck: cutOff(finalCheck) }),
      ...(isPaused && { owesCheck: 'paused' }),
    }
  })
  const after = { ...run, attempts }
  const due = finalCheckOf(after)
  if (!due) return after
  const finalCheck = { last: { ...NEVER_RUN, command: joinChecks(due.commands) }, covers: [] }
  return withAttempt(after, currentAttempts(after).at(-1)!.sessionId, attempt => ({ ...attempt, finalCheck }))
}
