/** The host half's entry: connects to whichever DSH is running and registers what the plugin offers. */
import type { Context } from '@deepseek-ai/cordis'
import { version } from '../package.json'
import { commandsOf } from './commands.ts'
import { startCompaction } from './compaction/index.ts'
import { createRegistry, type Registry } from './compaction/registry.ts'
import type { HostReport } from './contract.ts'
import { compactionRequests } from './contract/compaction.ts'
import { planRequests } from './contract/requests.ts'
import { provideMethods } from './dsh/compaction/index.ts'
import { connect, type Host, type Plugin } from './dsh/connect.ts'
import { planHandlers } from './endpoints.ts'
import { Operations } from './execution/operations.ts'
import { Receipts } from './execution/receipts.ts'
import { recover } from './execution/recovery.ts'
import type { Services } from './execution/services.ts'
import { DELEGATION_TOOLS, planGuidance } from './plan/guidance.ts'
import { Preferences } from './preferences.ts'
import { createRoute } from './route.ts'
import { restorePlan } from './status.ts'
import { withoutHost } from './unknown-host.ts'

export const name = 'great-plan'

const SCHEMAS = { ...planRequests, ...compactionRequests }
const ABOUT = { pluginVersion: version, node: process.version, platform: process.platform }

export function apply(ctx: Context): void {
  const methods = createRegistry()
  provideMethods(ctx, methods)
  connect(ctx, {
    endpoints: Object.keys(SCHEMAS),
    start: host => start(host, methods),
    withoutHost: (missing, dshVersion) => withoutHost(missing, { ...ABOUT, dshVersion }),
  })
}

function start({ dsh, tables, compactionPort, dshVersion, storageGaps }: Host, methods: Registry): ReturnType<Plugin['start']> {
  const compaction = startCompaction(compactionPort, tables.compaction, methods)
  const services: Services = {
    dsh,
    compaction,
    preferences: new Preferences(tables, dsh.warn),
    receipts: new Receipts(tables.receipts, dsh.warn),
    operations: new Operations(),
  }
  const report = (): HostReport => ({
    line: dsh.line,
    dshVersion,
    ...ABOUT,
    unavailable: [...dsh.unavailable(), ...storageGaps, ...compaction.unavailable],
  })

  // Not awaited: it opens sessions, which DSH cannot do until every plugin has started.
  void recover(services)

  for (const command of commandsOf(services)) dsh.addCommand(command)
  dsh.addGuidance(session => (
    session.inPlanMode() ? planGuidance(services.preferences.settings(), DELEGATION_TOOLS.find(session.hasTool)) : ''
  ))
  dsh.afterCompaction(session => restorePlan(services, session))
  return {
    handle: createRoute(SCHEMAS, { ...planHandlers(services, report), ...compaction.handlers }, dsh.warn),
    stop: () => services.operations.drain(),
  }
}
