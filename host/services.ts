import { Checkpoints } from './checkpoints/store.ts'
import { type Compactor, createCompactor } from './compaction/compactor.ts'
import type { Registry } from './compaction/registry.ts'
import type { Failure, Language } from './contract.ts'
import type { Dsh, Tables } from './dsh/port.ts'
import { Locks } from './locks.ts'
import { ChecksUnderWay } from './runs/executor/checks-under-way.ts'
import { Driving } from './runs/engine/driving.ts'
import { Runs } from './runs/engine/store.ts'
import { Watches } from './runs/engine/watches.ts'
import { CompactionStore } from './storage/compaction.ts'
import { Preferences } from './storage/preferences.ts'
import { Revisions } from './storage/revisions.ts'
import { Operations } from './session/operations.ts'

/** What lives as long as the plugin is loaded. */
export interface Services {
  dsh: Dsh
  preferences: Preferences
  revisions: Revisions
  runs: Runs
  /** A file that the migration could not read. Any plan may have a run there. */
  unmigrated: Failure | null
  watches: Watches
  /** What is done to a session's latest plan. */
  operations: Operations
  /** What is done to its runs, which a later plan's compaction must not hold up. */
  driving: Driving
  checks: ChecksUnderWay
  checkpoints: Checkpoints
  /**
   * Since when executors are watched, in ms, a lock for each one's checkpoints, and the attempts whose logs have been
   * searched for work from before then.
   */
  tracking: { since: number; locks: Locks; searched: Set<string> }
  /** What the latest page has told us, for where no request names a language. */
  page: { language: Language }
  compactionStore: CompactionStore
  compactor: Compactor
}

export function createServices(
  dsh: Dsh,
  tables: Tables,
  methods: Registry,
  unmigrated: Failure | null = null,
): Services {
  const compactionStore = new CompactionStore(tables.compaction, methods, dsh.warn)
  const watches = new Watches()
  return {
    dsh,
    preferences: new Preferences(tables, dsh.warn),
    revisions: new Revisions(tables.revisions, dsh.warn),
    runs: new Runs(tables.runs, dsh.warn, ref => watches.runChanged(ref)),
    unmigrated,
    watches,
    operations: new Operations(),
    driving: new Driving(),
    checks: new ChecksUnderWay(),
    checkpoints: new Checkpoints(dsh.home()),
    tracking: { since: Date.now(), locks: new Locks(), searched: new Set() },
    page: { language: 'en' },
    compactionStore,
    compactor: createCompactor(methods, () => compactionStore.current(), dsh.warn),
  }
}
