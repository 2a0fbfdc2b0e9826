import type { Checkpoints } from '../../checkpoints/store.ts'
import type { Preferences } from '../../storage/preferences.ts'
import type { RunServices } from '../engine/services.ts'
import type { Actions } from './actions.ts'

export interface FileServices extends RunServices {
  actions: Actions
  checkpoints: Checkpoints
  preferences: Preferences
  /** Since when executors are watched, in ms, and the attempts whose logs have been searched for work from before. */
  watching: { since: number; searched: Set<string> }
}
