import { type Compactor, createCompactor } from '../compaction/compactor.ts'
import type { Registry } from '../compaction/registry.ts'
import type { Dsh, Tables } from '../dsh/port.ts'
import { CompactionStore } from '../storage/compaction.ts'
import { Preferences } from '../storage/preferences.ts'
import { Receipts } from '../storage/receipts.ts'
import { Revisions } from '../storage/revisions.ts'
import { Operations } from './operations.ts'

/** What lives as long as the plugin is loaded. */
export interface Services {
  dsh: Dsh
  preferences: Preferences
  receipts: Receipts
  revisions: Revisions
  operations: Operations
  compactionStore: CompactionStore
  compactor: Compactor
}

export function createServices(dsh: Dsh, tables: Tables, methods: Registry): Services {
  const compactionStore = new CompactionStore(tables.compaction, methods, dsh.warn)
  return {
    dsh,
    preferences: new Preferences(tables, dsh.warn),
    receipts: new Receipts(tables.receipts, dsh.warn),
    revisions: new Revisions(tables.revisions, dsh.warn),
    operations: new Operations(),
    compactionStore,
    compactor: createCompactor(methods, () => compactionStore.current(), dsh.warn),
  }
}
