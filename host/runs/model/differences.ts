/** This file works out how a run's plan differs from its file, and from its own earlier versions. */
import { isDeepStrictEqual } from 'node:util'
import type { FileChange, PlanDifference } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import { digestOf } from '../../hash.ts'
import { changesBetween } from '../../plan/markdown/diff.ts'
import { gistOf, withoutTicks } from '../../plan/markdown/unticked.ts'
import { remainderOf, reopenedIn, withPhaseFrom } from '../../plan/phases/remainder.ts'
import { type Edition, editionOf, restored, type Rework, rework } from '../../plan/phases/rework.ts'
import { startedCount } from './attempts.ts'
import { plannedCount, type Run } from './run.ts'
import { editionAt, type FileReading } from './versions.ts'

/** Counts how many of the plan's phases have had an attempt, whatever became of it. */
export const triedCount = (run: Run): number =>
  Math.min(plannedCount(run), Math.max(-1, ...run.attempts.map(({ position }) => position)) + 1)

export const reworkOf = (run: Run, text: string): Rework =>
  rework(editionAt(run), startedCount(run), text, triedCount(run))

/** Tells whether the file asks for other remaining work than it was known to, and than the run has. */
export function isNews(run: Run, file: FileReading): boolean {
  const { knownFile = { plan: run.plan } } = run
  if ('failure' in file) return !('failure' in knownFile) || knownFile.failure.code !== file.failure.code
  const familiar = new Set([run.plan, 'plan' in knownFile ? knownFile.plan : run.plan])
  if (familiar.has(file.plan)) return false
  const remainderIn = (text: string): unknown => remainderOf(reworkOf(run, text))
  const remainder = remainderIn(file.plan)
  return ![...familiar].some(text => isDeepStrictEqual(remainderIn(text), remainder))
}

/**
 * Returns the run's plan if it follows the file. Started phases stay as they ran, whatever the file now says of them.
 */
export function following(run: Run, filePlan: string): Edition {
  const reworked = reworkOf(run, restored(reworkOf(run, filePlan)))
  return editionOf(
    reworked,
    reworked.rows.filter(row => !row.started),
    triedCount(run),
  )
}

/**
 * Returns the run's plan with the phase at `position` as the file has it, if the file has changed that phase since the
 * user last answered for it.
 */
export function correctedBy(run: Run, position: number, filePlan: string): Edition | undefined {
  const [edition, { knownFile }] = [editionAt(run), run]
  const text = withPhaseFrom(edition, position, filePlan)
  const known = knownFile && 'plan' in knownFile ? withPhaseFrom(edition, position, knownFile.plan) : undefined
  if (text === undefined || (known !== undefined && gistOf(known) === gistOf(text))) return undefined
  const reworked = rework(edition, position, text, Infinity)
  const wishes = reworked.rows
    .filter(row => !row.started)
    .map(row => ({ ...row, included: row.position !== undefined }))
  return editionOf(reworked, wishes, triedCount(run))
}

export function differenceOf(before: Edition, after: Edition, started: number): PlanDifference {
  const rows = new Map(rework(before, started, after.plan).rows.map(row => [row.line, row]))
  const guardsAt = ({ checks, pauseAfter }: Edition, position: number): { check: string; pause: boolean } => ({
    check: checks?.[position] ?? '',
    pause: pauseAfter?.includes(position) ?? false,
  })
  const phases = after.division.phases.map((headings, position) => {
    const { position: earlier, leftOff } = rows.get(headings[0]!.line) ?? {}
    return {
      title: headings.map(({ title }) => title).join(' + '),
      ...guardsAt(after, position),
      leftOff,
      was: earlier === undefined ? null : guardsAt(before, earlier),
    }
  })
  return {
    changes: changesBetween(withoutTicks(before.plan), withoutTicks(after.plan)),
    remaining: phases.slice(started),
    dropped: after.division.skipped
      .filter(({ line }) => rows.get(line)?.position !== undefined)
      .map(({ title }) => title),
    reopened: [],
  }
}

/** Returns the first of the phases that have had an attempt whose text or check an edit changes, if any. */
export function firstAltered(run: Run, after: Edition): number | undefined {
  const before = editionAt(run)
  const { rows } = rework(before, startedCount(run), after.plan)
  const isIntact = (position: number): boolean => {
    const stretches = rows.find(row => row.position === position)?.stretches ?? []
    const same = stretches.filter(({ gist, origin }) => gist === origin?.gist)
    const hasSameCheck = (before.checks?.[position] ?? '') === (after.checks?.[position] ?? '')
    return hasSameCheck && same.length === before.division.phases[position]!.length
  }
  return Array.from({ length: triedCount(run) }, (_, position) => position).find(position => !isIntact(position))
}

function outcomeOf(run: Run, file: FileReading): Pick<FileChange, 'difference' | 'obstacle'> {
  if ('failure' in file) return { difference: null, obstacle: file.failure }
  try {
    const difference = differenceOf(editionAt(run), following(run, file.plan), startedCount(run))
    return { difference: { ...difference, reopened: reopenedIn(reworkOf(run, file.plan)) }, obstacle: null }
  } catch (error) {
    return { difference: null, obstacle: failureOf(error) }
  }
}

/**
 * Describes how the plan's file has changed. The digest ignores ticks, so a box ticked later does not make it a new
 * change.
 */
export function fileChangeIn(run: Run): FileChange | null {
  if (!run.changedFile) return null
  const outcome = outcomeOf(run, run.changedFile)
  return { path: run.setup.planFile!, digest: digestOf(outcome), ...outcome }
}
