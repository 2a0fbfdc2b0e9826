/** One function for each endpoint about all runs at once, and about tokens. */
import type { PlansResults } from '../contract.ts'
import type { SteeringServices } from '../runs/steering/steer.ts'
import type { Services } from '../services.ts'
import { listRuns, notableRuns } from '../runs/view/list.ts'
import { limitTokens } from '../runs/steering/controls.ts'
import { ANY_RUN } from '../runs/engine/watches.ts'
import type { Handlers } from './dispatch.ts'

export function plansHandlers(services: SteeringServices & Pick<Services, 'watches'>): Handlers<keyof PlansResults> {
  const { dsh, runs, watches } = services
  return {
    'plans': async () => ({
      runs: listRuns(runs.list(), dsh.glance),
      storage: runs.anyDamage,
      cursor: watches.cursor(ANY_RUN),
    }),
    'plans.watch': async ({ after }) => ({
      ...(await watches.news(after)),
      notable: notableRuns(runs.list(), dsh.glance, Date.now()),
    }),
    'run.limit': ({ run, tokens }) => limitTokens(services, run, tokens).then(() => null),
  }
}
