/** Which of a phase's changes may have weakened its check, and which of those the run must wait for. */
import type { TestChange } from '../contract/weakening.ts'
import { isAskedFor } from './asking/asked.ts'
import { requestsIn } from './asking/requests.ts'
import { findingsInConfiguration } from './configuration/compare.ts'
import { reachOf } from './configuration/reach.ts'
import { inlineTestsFor } from './configuration/settings.ts'
import type { Finding } from './finding.ts'
import { findingsInTests } from './tests/compare.ts'
import { cleaned, type Work } from './work.ts'

export interface PhaseWork {
  /** Empty if the phase has no check. */
  command: string
  phaseText: string
  /** The phase's own changes. */
  whole: Work
  /** Those between its first failed check and the passing one. */
  sinceFailure?: Work
}

async function findingsIn(command: string, raw: Work | undefined): Promise<Finding[]> {
  if (!raw?.edits.length) return []
  const work = cleaned(raw)
  const reach = await reachOf(command, work)
  const inline = await inlineTestsFor(reach, work)
  return [...(await findingsInTests(work, inline)), ...(await findingsInConfiguration(work, reach))]
}

const takesTestsOut = (kind: string | undefined): kind is 'deleted' | 'skipped' | 'singled-out' =>
  kind === 'deleted' || kind === 'skipped' || kind === 'singled-out'

const weightOf = ({ kind, holds }: TestChange): number => Number(holds) * 2 + Number(takesTestsOut(kind))

/** One change for each file, and first those that hold the run. */
export async function testChangesIn({ command, phaseText, whole, sinceFailure }: PhaseWork): Promise<TestChange[]> {
  const requests = requestsIn(phaseText)
  const changes: TestChange[] = []
  for (const finding of await findingsIn(command, whole)) {
    const { edit, kind } = finding
    if (kind) changes.push({ path: edit.path, kind, holds: takesTestsOut(kind) && !isAskedFor(finding, requests) })
  }
  for (const finding of await findingsIn(command, sinceFailure)) {
    const { edit, kind, isTouched } = finding
    if (isTouched && !isAskedFor(finding, requests))
      changes.push({ path: edit.path, kind: takesTestsOut(kind) ? kind : 'after-failure', holds: true })
  }
  return heaviestOf(changes)
}

/** Keeps the change that weighs most for each file. */
export function heaviestOf(changes: TestChange[]): TestChange[] {
  const heaviestFirst = changes.toSorted((a, b) => weightOf(b) - weightOf(a))
  return [...Map.groupBy(heaviestFirst, ({ path }) => path).values()].map(([change]) => change!)
}
