/** One function for each endpoint that looks at where a start would work. */
import type { ComingStart, TrialResults } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { cleanCheck } from '../plan/phases/safeguards.ts'
import { findRun } from '../runs/adoption/find.ts'
import { workplaceOf } from '../runs/model/workplace.ts'
import { firstRunOf, permissionFor } from '../runs/start/compose.ts'
import { type Site, siteOf } from '../runs/start/trials.ts'
import type { Services } from '../services.ts'
import { requireDirectory } from '../session/requirements.ts'
import { namedSubject, openSession } from '../session/subject.ts'
import type { Handlers } from './dispatch.ts'

/** So many of the uncommitted paths are named, and the rest are counted. */
const NAMED = 3

export function trialHandlers(services: Services): Handlers<keyof TrialResults> {
  const { dsh, trials, checkpoints } = services

  async function siteFor(start: ComingStart): Promise<Site> {
    if ('run' in start) {
      const run = await findRun(services, start.run)
      return siteOf(run, workplaceOf(run).directory)
    }
    const { session, plan } = await namedSubject(dsh, start.review)
    return { ref: firstRunOf(plan), location: session.location(), permission: permissionFor(dsh, session, start) }
  }

  return {
    'start.try': async ({ start, command: typed }, dropped) => {
      const command = cleanCheck(typed)
      if (command === '') throw new Refusal('check-empty')
      const site = await siteFor(start)
      await requireDirectory(site.location.directory)
      return trials.run(await openSession(dsh, site.ref.sessionId), site, command, dropped)
    },
    'start.checkout': async ({ start }) => {
      const { directory } = (await siteFor(start)).location
      const [head, paths] = await Promise.all([
        checkpoints.heads.headOf(directory),
        checkpoints.heads.uncommittedAround(directory),
      ])
      if (!head) return null
      return { branch: head.branch, uncommitted: paths ? { count: paths.length, paths: paths.slice(0, NAMED) } : null }
    },
  }
}
