/** One function for each endpoint that changes the plan of a run. */
import type { EditResults } from '../contract.ts'
import type { SteeringServices } from '../runs/steering/steer.ts'
import { answerForFile, changeInPlanFile, editRun, noteEditor, previewEdit } from '../runs/steering/edit.ts'
import type { Handlers } from './dispatch.ts'

export function editHandlers(services: SteeringServices): Handlers<keyof EditResults> {
  return {
    'run.editPreview': ({ run, text }) => previewEdit(services, run, text),
    'run.edit': request => editRun(services, request).then(() => null),
    'run.editing': async ({ run, editor, open }) => {
      noteEditor(services, run, editor, open)
      return null
    },
    'run.fileChange': ({ run }) => changeInPlanFile(services, run),
    'run.fileAnswer': ({ run, digest, follow }) => answerForFile(services, run, digest, follow).then(() => null),
  }
}
