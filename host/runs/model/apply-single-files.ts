/** This file says what undoing single files, and bringing them back, does to a run. Its phases stay as they are. */
import { outdated, withTestsRestored } from './apply-checks.ts'
import { attemptsFrom, currentAttempts } from './attempts.ts'
import { baseOf, checkoutOf, seenFrom } from './checkouts.ts'
import type { Attempt, Run } from './run.ts'
import { authorOf, type Span, type Undo } from './spans.ts'
import { holdingTests } from './tests-record.ts'

type Listing = (listed: string[], paths: string[]) => string[] | undefined

const adding: Listing = (listed, paths) => [...new Set([...listed, ...paths])]

const removing: Listing = (listed, paths) => {
  const rest = listed.filter(path => !paths.includes(path))
  return rest.length > 0 ? rest : undefined
}

/** Changes which files are listed as taken back, in the work that the undo was about. */
function relisted(run: Run, undo: Undo, paths: string[], list: Listing): Run {
  const concerned = attemptsFrom(run, undo.position)
  function inSpan(span: Span): Span {
    if (span.from > undo.at || authorOf(span) === 'others') return span
    const own = paths.map(path => seenFrom(checkoutOf(run, span), baseOf(run), path))
    return { ...span, takenBack: list(span.takenBack ?? [], own) }
  }
  function inAttempt(attempt: Attempt): Attempt {
    const { checkpoints, tests } = attempt
    if (!checkpoints || !concerned.includes(attempt)) return attempt
    return {
      ...attempt,
      checkpoints: { ...checkpoints, spans: checkpoints.spans.map(inSpan) },
      tests: tests && { ...tests, takenBack: list(tests.takenBack ?? [], paths) },
    }
  }
  return { ...run, attempts: run.attempts.map(inAttempt).map(outdated) }
}

/** Undoing the last of the tests that hold a phase does what Restore the tests would. */
export function withFilesTakenBack(run: Run, undo: Undo, paths: string[]): Run {
  const freed = currentAttempts(run).find(({ position, tests }) => {
    const holding = holdingTests(tests)
    return position >= undo.position && holding.length > 0 && holding.every(({ path }) => paths.includes(path))
  })
  return relisted(freed ? withTestsRestored(run, freed.position) : run, undo, paths, adding)
}

/** The files count as the run's work again. Tests that were judged without them are judged anew. */
export function withFilesBroughtBack(run: Run, source: Undo, written: string[]): Run {
  const paths = written.filter(path => source.paths?.includes(path))
  if (source.takesBack === undefined || paths.length === 0) return run
  function withTestsDue(attempt: Attempt): Attempt {
    const { tests, position } = attempt
    const wasJudgedSince = tests?.changes && position >= source.position && !tests.takenBack
    return wasJudgedSince ? { ...attempt, tests: { ...tests, isDue: true } } : attempt
  }
  return relisted({ ...run, attempts: run.attempts.map(withTestsDue) }, source, paths, removing)
}
