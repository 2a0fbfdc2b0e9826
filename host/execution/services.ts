import type { Dsh } from '../dsh/port.ts'
import type { Preferences } from '../preferences.ts'
import type { Operations } from './operations.ts'
import type { Receipts } from './receipts.ts'

export interface Shrinkage {
  before: number
  after: number
}

export interface InstantCompaction {
  estimateInstant(sessionId: string, planCallId: string): Promise<Shrinkage>
  instant(sessionId: string, planCallId: string): Promise<Shrinkage>
}

/** What lives as long as the plugin is loaded. */
export interface Services {
  dsh: Dsh
  preferences: Preferences
  receipts: Receipts
  operations: Operations
  compaction: InstantCompaction
}
