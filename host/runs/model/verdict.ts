/** This file works out what the checks say of a finished run. A pass speaks only for the files that it checked. */
import { type Finding, hasFailed, splitChecks, type Verdict } from '../../contract.ts'
import { currentAttempts, gapIn, isBeingChecked, isComparable } from './attempts.ts'
import { hasPassed, isCurrent, type Pass, passesOf } from './check-record.ts'
import { commandsOf } from './due-checks.ts'
import type { Attempt, Run } from './run.ts'
import { testChangesOf } from './tests-record.ts'

/** A result speaks for these separate commands. */
interface Result extends Pass {
  commands: string[]
}

/**
 * A check that passed speaks for all that it `covers`. In one that failed, the commands before the culprit have passed,
 * and those after it have not run.
 */
function resultsIn(check: Pass, covers = splitChecks(check.last.command)): Result[] {
  if (!hasFailed(check.last)) return [{ ...check, commands: covers }]
  const { command, culprit } = check.last
  const ran = splitChecks(command)
  const at = culprit?.count === ran.length ? culprit.number - 1 : undefined
  return [
    { ...check, commands: at === undefined ? ran : [ran[at]!] },
    { ...check, last: { ...check.last, outcome: 'passed' }, commands: ran.slice(0, at ?? 0) },
  ]
}

/** Lists the run's results, the latest first. */
function resultsOf(run: Run): Result[] {
  const current = currentAttempts(run)
  const results = current.flatMap(({ check }) => (check ? resultsIn(check) : []))
  const final = current.at(-1)?.finalCheck
  if (final) results.push(...resultsIn(final, final.covers))
  return results.filter(result => hasPassed(result) || hasFailed(result.last)).sort((a, b) => b.last.at - a.last.at)
}

function findingOf(commands: string[], results: Result[]): Finding {
  const latest = commands.map(command => results.find(result => result.commands.includes(command)))
  if (latest.some(result => result && !hasPassed(result))) return 'failed'
  if (commands.length === 0 || latest.includes(undefined)) return 'unchecked'
  return latest.every(isCurrent) ? 'passed' : 'outdated'
}

/** Says for each phase, by position, what is known of its check on the files as they were last seen. */
export function findingsOf(run: Run): Finding[] {
  const results = resultsOf(run)
  return currentAttempts(run).map(attempt => findingOf(commandsOf(run, attempt), results))
}

const hasUnseenTests = (attempt: Attempt): boolean =>
  attempt.tests?.unseen === true || (!attempt.tests?.changes && !!gapIn(attempt))

const hasUnseenFiles = (attempt: Attempt): boolean =>
  passesOf(attempt).some(pass => isCurrent(pass) && !isComparable(attempt, pass))

export function verdictOf(run: Run): Verdict {
  const current = currentAttempts(run)
  const findings = findingsOf(run)
  const count = (wanted: Finding): number => findings.filter(finding => finding === wanted).length
  const latestPass = resultsOf(run).find(hasPassed)
  const changed = count('outdated') > 0 && latestPass?.changed === true
  const noTests = current.filter(({ check }) => check?.last.noTests).length || Number(latestPass?.last.noTests ?? 0)
  const testsChanged = new Set(current.flatMap(({ tests }) => testChangesOf(tests).map(({ path }) => path))).size
  const isChecking = current.some(isBeingChecked)
  return {
    isGreen: count('passed') === findings.length && noTests + testsChanged === 0 && !isChecking,
    isChecking,
    changed,
    failed: count('failed'),
    unchecked: count('unchecked'),
    outdated: changed ? 0 : count('outdated'),
    noTests,
    testsChanged,
    testsUnseen: current.some(hasUnseenTests),
    filesUnseen: current.some(hasUnseenFiles),
  }
}
