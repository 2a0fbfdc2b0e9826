/** One function for each endpoint about checkpoints and undoing. */
import type { CheckpointSpace, RunRef, UndoConsent, UndoOutcome, UndoResults } from '../contract.ts'
import { orRefuse } from '../contract/refusal.ts'
import type { Services } from '../services.ts'
import { act } from '../runs/engine/driver.ts'
import { clearCheckpoints } from '../runs/files/prune.ts'
import { runToChange } from '../runs/steering/controls.ts'
import { previewUndo, type Target, undo } from '../runs/files/prepare-undo.ts'
import type { Handlers } from './dispatch.ts'

export function undoHandlers(services: Services): Handlers<keyof UndoResults> {
  const takeBack = (ref: RunRef, target: Target, consent: UndoConsent): Promise<UndoOutcome> =>
    act(services, ref, async () => undo(services, await runToChange(services, ref), target, consent))
  const space = async (): Promise<CheckpointSpace> => ({ bytes: await services.checkpoints.bytesUsed() })
  return {
    'run.undoPreview': async ({ run, position }) => previewUndo(services, await runToChange(services, run), position),
    'run.undo': ({ run, position, ...consent }) => takeBack(run, position, consent),
    'run.reinstatePreview': async ({ run }) => previewUndo(services, await runToChange(services, run), 'reinstate'),
    'run.reinstate': ({ run, ...consent }) => takeBack(run, 'reinstate', consent),
    'checkpoints': space,
    'checkpoints.clear': () => orRefuse('storage-failed', () => clearCheckpoints(services)).then(space),
  }
}
