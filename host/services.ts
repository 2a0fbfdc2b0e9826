import type { ApprovalServices } from './approval/services.ts'
import { Checkpoints } from './checkpoints/store.ts'
import { createCompactor } from './compaction/compactor.ts'
import type { Registry } from './compaction/registry.ts'
import type { Failure } from './contract.ts'
import type { Dsh, Tables } from './dsh/port.ts'
import { Engine } from './runs/engine/engine.ts'
import { RunStore } from './runs/engine/store.ts'
import { Watches } from './runs/engine/watches.ts'
import { ChecksUnderWay } from './runs/executor/checks-under-way.ts'
import { keeperFor } from './runs/files/keeper.ts'
import { Actions } from './runs/files/actions.ts'
import type { FileServices } from './runs/files/services.ts'
import { handlersFor } from './runs/handlers.ts'
import { Trials } from './runs/start/trials.ts'
import type { SteeringServices } from './runs/steering/steer.ts'
import { Operations } from './session/operations.ts'
import { CompactionStore } from './compaction/store.ts'
import { Preferences } from './storage/preferences.ts'
import { Revisions } from './storage/revisions.ts'

/** What lives as long as the plugin is loaded. Each part of the host names the share of it that it needs. */
export interface Services extends ApprovalServices, SteeringServices {
  watching: FileServices['watching']
  watches: Watches
  compactionStore: CompactionStore
}

export function createServices(
  dsh: Dsh,
  tables: Tables,
  methods: Registry,
  unmigrated: Failure | null = null,
): Services {
  const compactionStore = new CompactionStore(tables.compaction, methods, dsh.warn)
  const watches = new Watches()
  const store = new RunStore(tables.runs, dsh, ref => watches.runChanged(ref))
  const basics = {
    dsh,
    runs: store,
    preferences: new Preferences(tables, dsh.warn),
    checks: new ChecksUnderWay(),
    actions: new Actions(),
    checkpoints: new Checkpoints(dsh.home()),
    watching: { since: Date.now(), searched: new Set<string>() },
  }
  const forRuns = { ...basics, trials: new Trials(basics) }
  const engine = new Engine(store, own => handlersFor({ ...forRuns, engine: own }), dsh.warn)
  forRuns.checkpoints.keeper = keeperFor({ ...forRuns, engine })
  return {
    ...forRuns,
    engine,
    revisions: new Revisions(tables.revisions, dsh.warn),
    unmigrated,
    watches,
    operations: new Operations(),
    page: { language: 'en' },
    compactionStore,
    compactor: createCompactor(methods, () => compactionStore.current(), dsh.warn),
  }
}
