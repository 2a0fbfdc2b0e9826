import type { Run, RunFiles } from '../../host/contract.ts'
import type { Action } from '../hooks/useSteering.ts'
import type { RunDialog } from './RunDialogs.tsx'

/** What `RunView` hands to its parts. */
export interface RunControls {
  /** The session that shows the run. */
  sessionId: string
  run: Run
  /** The files are absent until they have been read. */
  files?: RunFiles
  underWay?: Action
  /** The user has opened the run's changes since it came on screen. */
  hasSeenChanges: boolean
  /** Acts on the run, and moves the focus off the button that asked, which is about to go. */
  onAct(action: Action): void
  onDialog(dialog: RunDialog): void
  onOpenSession(sessionId: string): void
}
