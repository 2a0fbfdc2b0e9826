/** One function for each endpoint about all runs at once, and about tokens. */
import type { PlansResults } from '../contract.ts'
import type { SteeringServices } from '../runs/steering/steer.ts'
import type { Services } from '../services.ts'
import { withPassesShown } from '../runs/files/passes.ts'
import { verdictOf } from '../runs/model/verdict.ts'
import { listRuns, notableRuns } from '../runs/view/list.ts'
import { limitTokens } from '../runs/steering/controls.ts'
import { ANY_RUN } from '../runs/engine/watches.ts'
import type { Handlers } from './dispatch.ts'

export function plansHandlers(services: SteeringServices & Pick<Services, 'watches'>): Handlers<keyof PlansResults> {
  const { dsh, runs, watches } = services
  return {
    'plans': async () => {
      const cursor = watches.cursor(ANY_RUN)
      // Only a green run has anything to lose, and few stay green for long.
      const green = runs.list().filter(run => run.finished && verdictOf(run).isGreen)
      await Promise.all(green.map(run => withPassesShown(services, run)))
      return { runs: listRuns(runs.list(), dsh.glance), storage: runs.anyDamage, cursor }
    },
    'plans.watch': async ({ after }) => ({
      ...(await watches.news(after)),
      notable: notableRuns(runs.list(), dsh.glance, Date.now()),
    }),
    'run.limit': ({ run, tokens }) => limitTokens(services, run, tokens).then(() => null),
  }
}
