/** One function for each endpoint about checkpoints and undoing. */
import type { CheckpointSpace, UndoResults } from '../contract.ts'
import { orRefuse } from '../contract/refusal.ts'
import { previewUndo } from '../runs/files/prepare-undo.ts'
import { clearCheckpoints } from '../runs/files/prune.ts'
import { runToChange, type SteeringServices } from '../runs/steering/steer.ts'
import { takeBack } from '../runs/steering/undo.ts'
import type { Handlers } from './dispatch.ts'

export function undoHandlers(services: SteeringServices): Handlers<keyof UndoResults> {
  const space = async (): Promise<CheckpointSpace> => ({ bytes: await services.checkpoints.bytesUsed() })
  return {
    'run.undoPreview': async ({ run, position }) => previewUndo(services, await runToChange(services, run), position),
    'run.undo': ({ run, position, ...consent }) => takeBack(services, run, position, consent),
    'run.undoFilePreview': async ({ run, position, path }) =>
      previewUndo(services, await runToChange(services, run), { position, path }),
    'run.undoFile': ({ run, position, path, ...consent }) => takeBack(services, run, { position, path }, consent),
    'run.reinstatePreview': async ({ run }) => previewUndo(services, await runToChange(services, run), 'reinstate'),
    'run.reinstate': ({ run, ...consent }) => takeBack(services, run, 'reinstate', consent),
    'run.bringBackPreview': async ({ run, at }) =>
      previewUndo(services, await runToChange(services, run), { removedAt: at }),
    'run.bringBack': ({ run, at, digest, paths }) =>
      takeBack(services, run, { removedAt: at }, { digest, overwrite: paths }),
    'checkpoints': space,
    'checkpoints.clear': () => orRefuse('storage-failed', () => clearCheckpoints(services)).then(space),
  }
}
