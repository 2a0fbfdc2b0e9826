import type { Preferences } from '../../storage/preferences.ts'
import type { RunServices } from '../engine/services.ts'
import type { ChecksUnderWay } from './checks-under-way.ts'

export interface ExecutorServices extends RunServices {
  checks: ChecksUnderWay
  preferences: Preferences
}
