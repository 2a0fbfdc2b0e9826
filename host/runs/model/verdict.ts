/** This file works out what the checks say of a finished run. A pass speaks only for the files that it checked. */
import { type Finding, hasFailed, splitChecks, type Verdict } from '../../contract.ts'
import { currentAttempts, gapIn, isBeingChecked } from './attempts.ts'
import { hasPassed, isCurrent, type Pass } from './check-record.ts'
import { commandsOf } from './due-checks.ts'
import type { Attempt, Run } from './run.ts'
import { testChangesOf } from './tests-record.ts'

/** A result speaks for these separate commands. */
interface Result extends Pass {
  commands: string[]
}

/** Lists the run's results, the latest first. Of a final check that failed, only the command that failed is known. */
function resultsOf(run: Run): Result[] {
  const current = currentAttempts(run)
  const results: Result[] = current.flatMap(({ check }) =>
    check ? { ...check, commands: splitChecks(check.last.command) } : [],
  )
  const final = current.at(-1)?.finalCheck
  if (final) {
    const { command, culprit } = final.last
    const ran = splitChecks(command)
    const failed = culprit && culprit.count === ran.length ? [ran[culprit.number - 1]!] : ran
    results.push({ ...final, commands: hasPassed(final) ? final.covers : failed })
  }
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

export function verdictOf(run: Run): Verdict {
  const current = currentAttempts(run)
  const findings = findingsOf(run)
  const count = (wanted: Finding): number => findings.filter(finding => finding === wanted).length
  const changed = count('outdated') > 0 && resultsOf(run).find(hasPassed)?.changed === true
  const noTests = current.filter(({ check }) => check?.last.noTests).length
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
  }
}
