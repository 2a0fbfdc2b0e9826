/** What a run changed, and who else was at work in its directory. */
import type { RunRef } from './progress.ts'

export interface OtherRun {
  ref: RunRef
  title: string
  /** Its executor that is at work, or was at the same time. */
  sessionId: string
}
