/** This file holds the rows of a run's phases. */
import { type Phase, type PhaseFacts, type PhaseStatus, type Progress, sameModel } from '../../contract.ts'
import { currentAttempts, hasArrived, isDone, modelOf, pendingOf } from '../model/attempts.ts'
import { madeCommits, shownCommit } from '../model/commits.ts'
import { type Attempt, checkOf, fixesAt, NO_PROGRESS, phaseNamesOf, type Run } from '../model/run.ts'
import { phaseStatuses } from '../model/status.ts'
import { testChangesOf } from '../model/tests-record.ts'
import { findingsOf } from '../model/verdict.ts'

type AttemptFacts = Omit<
  PhaseFacts,
  | 'title'
  | 'number'
  | 'check'
  | 'pauseAfter'
  | 'earlier'
  | 'versions'
  | 'finding'
  | 'changedSinceCheck'
  | 'commits'
  | 'doing'
>

const { reason: _reason, failure: _failure, ...NO_WORK } = NO_PROGRESS

const NOT_STARTED: AttemptFacts = {
  ...NO_WORK,
  sessionId: null,
  model: null,
  modelName: null,
  note: '',
  marked: false,
  lastCheck: null,
  refusals: 0,
  tests: [],
}

/** A report that its check held back is in no log. It is shown once it counts, and until then hides an earlier one. */
function wordsOf(attempt: Attempt, status: PhaseStatus): Pick<Progress, 'report' | 'answer'> {
  const { report, answer } = attempt.seen?.progress ?? NO_PROGRESS
  const held = attempt.check?.held
  if (held && isDone(attempt)) return { report: { status: 'done', notes: held }, answer: null }
  return { report: status.reason === 'check-failed' ? null : report, answer }
}

function factsOf(attempt: Attempt, status: PhaseStatus): AttemptFacts {
  const { sessionId, note, marked = false, check } = attempt
  const { startedAt, endedAt, worked, todos } = attempt.seen?.progress ?? NO_PROGRESS
  const model = modelOf(attempt)
  const isNamed = model && attempt.model && sameModel(model, attempt.model)
  return {
    startedAt,
    endedAt,
    worked,
    todos,
    ...wordsOf(attempt, status),
    sessionId,
    model: model ?? null,
    modelName: (isNamed ? attempt.modelName : undefined) ?? null,
    note,
    marked,
    lastCheck: check?.last ?? null,
    refusals: check?.refused ?? 0,
    tests: testChangesOf(attempt.tests),
  }
}

export function phaseRowsOf(run: Run): Phase[] {
  const arrived = Map.groupBy(run.attempts.filter(hasArrived), ({ position }) => position)
  const [current, pending, names] = [currentAttempts(run), pendingOf(run), phaseNamesOf(run)]
  const findings = findingsOf(run)
  // Each phase changes the files that the one before passed on, which is no news until the run has finished.
  const isLatest = (position: number): boolean => run.finished || (position === current.length - 1 && !pending)
  return phaseStatuses(run).map((status, position) => {
    const attempt = current[position]
    const all = arrived.get(position) ?? []
    // A new attempt that is on its way does not inherit the verdict of the one that it replaces.
    const isReplaced = pending?.position === position
    const finding = findings[position] === 'outdated' && !isLatest(position) ? 'passed' : findings[position]
    return {
      ...(attempt ? factsOf(attempt, status) : NOT_STARTED),
      ...(isReplaced && { marked: false, lastCheck: null, tests: [] }),
      ...(status.reason === 'starting' && NO_WORK),
      ...status,
      ...names[position]!,
      earlier: all.filter(other => other !== attempt).map(({ sessionId }) => sessionId),
      versions: attempt ? all.map(({ version = 0 }) => version) : [],
      check: checkOf(run, position) ?? null,
      doing: (status.reason === 'working' && attempt && run.activity?.[attempt.sessionId]?.doing) || null,
      finding: status.state === 'done' ? (finding ?? null) : null,
      changedSinceCheck: finding === 'outdated' && attempt?.check?.changed === true,
      commits: madeCommits(run)
        .filter(commit => all.some(({ sessionId }) => commit.sessionIds.includes(sessionId)))
        .map(shownCommit),
      pauseAfter: run.setup.pauseAfter?.includes(position) ?? false,
      comments: fixesAt(run, position)?.comments,
    }
  })
}
