/** One function for each endpoint about a phase's check and its executor. */
import { readLog } from '../checks/logs.ts'
import type { CheckResults } from '../contract.ts'
import { runKey } from '../runs/engine/store.ts'
import { answerExecutor } from '../runs/steering/answer.ts'
import { resume } from '../runs/steering/controls.ts'
import type { SteeringServices } from '../runs/steering/steer.ts'
import { checkAgain, checkOffer, continuePhase, startCheck, stopCheck } from '../runs/steering/phase.ts'
import { acceptTests, restoreTests } from '../runs/steering/tests.ts'
import type { Handlers } from './dispatch.ts'

export function checkHandlers(services: SteeringServices): Handlers<keyof CheckResults> {
  return {
    'run.checkOffer': ({ run, position }) => checkOffer(services, run, position),
    'run.check': ({ run, position, command }) => startCheck(services, run, position, command).then(() => null),
    'run.stopCheck': ({ run, position }) => stopCheck(services, run, position).then(() => null),
    'run.checkAgain': ({ run }) => checkAgain(services, run).then(() => null),
    'run.restoreTests': ({ run, position }) => restoreTests(services, run, position).then(() => null),
    'run.acceptTests': ({ run, position }) => acceptTests(services, run, position).then(() => null),
    'run.checkLog': async ({ run, id }) => ({ text: await readLog(services.dsh, runKey(run), id) }),
    'run.continue': ({ run, position }) => continuePhase(services, run, position).then(() => null),
    'run.resume': ({ run }) => resume(services, run).then(() => null),
    'run.answer': request => answerExecutor(services, request).then(() => null),
  }
}
