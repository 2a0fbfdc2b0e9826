/** The host half's entry: connects to DSH and registers what the plugin offers. */
import type { Context } from '@deepseek-ai/cordis'
import { version } from '../package.json'
import { changesHandlers } from './api/changes.ts'
import { commentHandlers } from './api/comments.ts'
import { checkHandlers } from './api/checks.ts'
import { offerCommands } from './api/commands.ts'
import { commitHandlers } from './api/commits.ts'
import { compactionHandlers } from './api/compaction.ts'
import { dispatcher, SCHEMAS } from './api/dispatch.ts'
import { editHandlers } from './api/edits.ts'
import { planHandlers } from './api/endpoints.ts'
import { plansHandlers } from './api/plans.ts'
import { revisionHandlers } from './api/revision.ts'
import { runHandlers } from './api/runs.ts'
import { trialHandlers } from './api/trials.ts'
import { undoHandlers } from './api/undo.ts'
import { withoutHost } from './api/unknown-host.ts'
import { briefAfterApproval } from './approval/native-approve.ts'
import { briefPlanner } from './approval/planner.ts'
import { offerRecall } from './compaction/recall.ts'
import { createRegistry, type Registry } from './compaction/registry.ts'
import type { HostReport } from './contract.ts'
import { failureOf } from './contract/refusal.ts'
import { connect, type Host, type Plugin } from './dsh/connect.ts'
import { warnings } from './dsh/warnings.ts'
import { migrate, type Migrated } from './migrate/migrate.ts'
import { DELEGATION_TOOLS, planGuidance } from './prompts/guidance.ts'
import { notePlansFiles } from './revision/stale.ts'
import { listen } from './runs/listen.ts'
import { recover } from './runs/recovery.ts'
import { createServices } from './services.ts'
import { restorePlan } from './session/keeping.ts'

export const name = 'great-plan'

const ABOUT = { pluginVersion: version, node: process.version, platform: process.platform }

type Started = ReturnType<Plugin['start']>

const refuseAll: Plugin['withoutHost'] = (missing, dshVersion) =>
  withoutHost(missing, { ...ABOUT, dshVersion, warnings: warnings() })

export function apply(ctx: Context): void {
  const methods = createRegistry()
  connect(ctx, {
    endpoints: Object.keys(SCHEMAS),
    services: { compactionMethods: { register: methods.register } },
    start: host => migrateThenStart(host, methods),
    withoutHost: refuseAll,
  })
}

/** Returns at once, since the migration may open sessions, which DSH cannot do until every plugin has started. */
function migrateThenStart(host: Host, methods: Registry): Started {
  let isStopped = false
  let started: Started | undefined
  const handle = migrate(host.dsh, host.tables)
    .then(migrated => {
      if (isStopped) throw new Error('Great Plan was unloaded while it started')
      started = start(host, migrated, methods)
      return started.handle
    })
    .catch((error: unknown) => {
      host.dsh.warn(`could not start: ${String(error)}`)
      return refuseAll(failureOf(error).detail ?? String(error), host.dshVersion)
    })
  return {
    handle: async (...request) => (await handle)(...request),
    // A migration under way is not waited for. It is safe to cut off.
    async stop() {
      isStopped = true
      await started?.stop()
    },
  }
}

function start({ dsh, dshVersion, storageGaps }: Host, { tables, unmigrated }: Migrated, methods: Registry): Started {
  const services = createServices(dsh, tables, methods, unmigrated)
  const report = (): HostReport => ({
    dshVersion,
    ...ABOUT,
    warnings: warnings(),
    unavailable: [...dsh.unavailable(), ...storageGaps],
    leftToManager: dsh.managerLoaded(),
  })

  // Not awaited: it opens sessions, which DSH cannot do until every plugin has started.
  void recover(services)

  offerRecall(dsh)
  dsh.hookAutomatic(services.compactor)
  const setLanguage = offerCommands(services)
  dsh.addGuidance(session =>
    session.inPlanMode() ? planGuidance(services.preferences.settings(), DELEGATION_TOOLS.find(session.hasTool)) : '',
  )
  dsh.afterPlan(sessionId => void notePlansFiles(services, sessionId))
  dsh.afterCompaction(session => restorePlan(services, session))
  dsh.beforeStep(session => briefAfterApproval(services, session))
  listen(services, (session, byBackground) => briefPlanner(services, session, byBackground))
  return {
    handle: dispatcher(
      {
        ...planHandlers(services, report, setLanguage),
        ...compactionHandlers(services),
        ...revisionHandlers(services),
        ...runHandlers(services),
        ...editHandlers(services),
        ...checkHandlers(services),
        ...trialHandlers(services),
        ...changesHandlers(services),
        ...commentHandlers(services),
        ...undoHandlers(services),
        ...commitHandlers(services),
        ...plansHandlers(services),
      },
      dsh.warn,
    ),
    async stop() {
      services.watches.close()
      await Promise.all([services.engine.stop(), services.checks.stopAll(), services.operations.drain()])
      // The checks and operations that have just ended left facts to save.
      await services.engine.stop()
    },
  }
}
