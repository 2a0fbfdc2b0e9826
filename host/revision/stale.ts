/** Whether the files that a plan names have changed since it was written. */
import type { StaleFile } from '../contract.ts'
import { latestPlan } from '../plan/plans.ts'
import { changeMarkup, markupOf } from './markup.ts'
import { findNamedFiles, staleAmong } from './named-files.ts'
import type { Services } from '../execution/services.ts'
import type { Subject } from '../execution/subject.ts'

/** The plan's files, those since deleted included. The first time that any exist, they are noted. */
async function namedFiles({ revisions, dsh }: Services, subject: Subject): Promise<string[]> {
  const noted = markupOf(revisions, subject).files
  const files = await findNamedFiles(subject.session.location().directory, subject.plan.plan, noted === undefined)
  if (noted === undefined && files.length > 0) {
    // Without the note only a deletion goes unseen, which is no reason to keep the user from the plan.
    await changeMarkup(revisions, subject, markup => ({ files: markup.files ?? files })).catch((error: unknown) =>
      dsh.warn(`could not note the plan's files: ${String(error)}`),
    )
  }
  return [...new Set([...(noted ?? []), ...files])].sort()
}

export async function notePlansFiles(services: Services, sessionId: string): Promise<void> {
  try {
    const session = await services.dsh.open(sessionId)
    const plan = session && latestPlan(sessionId, session.entries())
    if (plan) await namedFiles(services, { session, plan })
  } catch (error) {
    services.dsh.warn(`could not look for the plan's files: ${String(error)}`)
  }
}

export async function staleFiles(services: Services, subject: Subject): Promise<StaleFile[]> {
  return staleAmong(subject.session.location().directory, await namedFiles(services, subject), subject.plan.writtenAt)
}
