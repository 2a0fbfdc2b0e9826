/** One function for each endpoint about what a run changed. */
import type { ChangesResults } from '../contract.ts'
import { findRun } from '../runs/adoption/find.ts'
import type { AdoptionServices } from '../runs/adoption/services.ts'
import { overlapping } from '../runs/files/beside.ts'
import { filesOf } from '../runs/files/changes.ts'
import { diffIn } from '../runs/files/diff.ts'
import type { FileServices } from '../runs/files/services.ts'
import { toShow } from '../runs/observation/refresh.ts'
import type { Handlers } from './dispatch.ts'

export function changesHandlers(services: FileServices & AdoptionServices): Handlers<keyof ChangesResults> {
  return {
    'run.files': async ({ run: ref }) => {
      const run = await toShow(services, await findRun(services, ref))
      return { ...(await filesOf(services, run)), others: overlapping(services.runs.list(), run) }
    },
    'run.diff': async request => diffIn(services, await findRun(services, request.run), request),
  }
}
