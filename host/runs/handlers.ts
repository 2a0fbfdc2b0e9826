/** Hands the engine the code that takes each kind of step. */
import { removeLogs } from '../checks/logs.ts'
import type { EngineHandlers } from './engine/engine.ts'
import { runKey } from './engine/store.ts'
import { startDueCheck } from './executor/due-check.ts'
import { release } from './executor/ending.ts'
import { closeGoal } from './executor/goal.ts'
import { nudge } from './executor/nudge.ts'
import { pruneAfter } from './files/prune.ts'
import { takeCheckpoint } from './files/take-checkpoint.ts'
import { judge } from './files/tests.ts'
import { writeUndo } from './files/write-undo.ts'
import { finishUnlessFileChanged } from './observation/plan-file.ts'
import { linkLater } from './start/link.ts'
import type { StartServices } from './start/services.ts'
import { settleDoubt } from './start/settle.ts'
import { redo, startByItself } from './start/start-attempt.ts'

export function handlersFor(services: StartServices): EngineHandlers {
  return {
    steps: {
      'undo': run => writeUndo(services, run),
      'inspect': (run, _step, lock) => settleDoubt(services, lock, run),
      'link': (run, { attempt }, lock) => linkLater(services, lock, run, attempt),
      'release': (run, { attempt }) => release(services, run, attempt),
      'close-goal': (run, { attempt }) => closeGoal(services, run, attempt),
      'judge': (run, { attempt }) => judge(services, run, attempt),
      'check': (run, step) => startDueCheck(services, run, step),
      'start': (run, step, lock) => startByItself(services, lock, run, step),
      'redo': (run, { slot }, lock) => redo(services, lock, run, slot),
      'finish': run => finishUnlessFileChanged(services, run),
      'nudge': (run, step) => nudge(services, run, step),
    },
    checkpoint: (run, step) => takeCheckpoint(services, run, step),
    discarded: run => void Promise.all([pruneAfter(services, run), removeLogs(services.dsh, runKey(run.ref))]),
  }
}
