/** One function for each endpoint about commits. */
import type { CommitResults } from '../contract.ts'
import { commit, previewCommit } from '../runs/files/commit.ts'
import { runToChange, type SteeringServices } from '../runs/steering/steer.ts'
import type { Handlers } from './dispatch.ts'

export function commitHandlers(services: SteeringServices): Handlers<keyof CommitResults> {
  return {
    'run.commitPreview': async ({ run, withUnsure }) =>
      previewCommit(services, await runToChange(services, run), withUnsure),
    'run.commit': request =>
      services.engine.withLock(request.run, async lock =>
        commit(services, lock, await runToChange(services, request.run), request),
      ),
  }
}
