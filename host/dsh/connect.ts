/** Starts the plugin once DSH has what it needs. Until then only the reason is served, and DSH is left as it is. */
import type { Context } from '@deepseek-ai/cordis'
import { OLDEST_DSH, type Unavailable } from '../contract.ts'
import { failureOf } from '../contract/refusal.ts'
import { followManager } from './history/manager.ts'
import { createDsh } from './plugin/dsh.ts'
import { openStorage } from './plugin/storage.ts'
import { type Handle, serve } from './plugin/transport.ts'
import type { Dsh, Tables } from './port.ts'
import { lacks } from './runtime/services.ts'
import { warn } from './warnings.ts'

export interface Host {
  dsh: Dsh
  tables: Tables
  storageGaps: Unavailable[]
  dshVersion: string | null
}

export interface Plugin {
  endpoints: readonly string[]
  /**
   * Provided at once and on any host, since DSH refuses to start while another plugin still waits for a service.
   * They are left to `dsh-compaction-manager` while that is loaded.
   */
  services?: Record<string, object>
  /** `handle` never rejects, and outlives a dropped connection. `stop` must finish before the storage closes. */
  start(host: Host): { handle: Handle; stop(): Promise<void> }
  /** Answers for as long as the plugin has not started. */
  withoutHost(missing: string, dshVersion: string | null): Handle
}

/** Each is `service.method`. */
const NEEDS = [
  'sessionController.resolveAgent',
  'sessionController.create',
  'agents.get',
  'agents.list',
  'sessions.flush',
  'storageDomain.open',
]

export function connect(ctx: Context, plugin: Plugin): void {
  const dshVersion = readDshVersion()
  let started: Promise<{ handle: Handle } | undefined> | undefined
  let startFailure: string | undefined

  for (const [name, service] of Object.entries(plugin.services ?? {})) {
    followManager(ctx, loaded => {
      try {
        return loaded ? undefined : ctx.provide(name, service)
      } catch (error) {
        warn(`could not provide ${name}: ${String(error)}`)
      }
    })
  }
  const answer: Handle = async (endpoint, payload, dropped) => {
    const handle =
      (await started)?.handle ?? plugin.withoutHost(startFailure ?? lacking(ctx).join(', '), await dshVersion)
    return handle(endpoint, payload, dropped)
  }
  serve(ctx, plugin.endpoints, answer, () => void dshVersion.then(refuseOlderHost))

  async function start(scope: Context): Promise<ReturnType<Plugin['start']>> {
    const { tables, gaps, close } = await openStorage(scope)
    try {
      const dsh = await createDsh(scope, tables.numberings)
      const { handle, stop } = plugin.start({ dsh, tables, storageGaps: gaps, dshVersion: await dshVersion })
      return { handle, stop: () => stop().finally(close) }
    } catch (error) {
      await close()
      throw error
    }
  }

  ctx.inject([...new Set(NEEDS.map(need => need.split('.')[0]!))], async scope => {
    if (started || lacking(scope).length > 0) return
    const starting = start(scope)
    // Thrown on, the error makes Cordis undo whatever the plugin had registered by then.
    started = starting.catch(error => {
      startFailure = failureOf(error).detail
      return (started = undefined)
    })
    const { stop } = await starting
    return () => {
      started = undefined
      return stop()
    }
  })
}

const lacking = (ctx: Context): string[] => NEEDS.filter(need => lacks(ctx, need))

/** The page cannot reach the plugin on such a DSH, so this goes to the terminal. */
function refuseOlderHost(dshVersion: string | null): void {
  const found = dshVersion === null ? '' : `, and this is ${dshVersion}`
  console.warn(
    `great-plan: Great Plan is off, because it needs DSH ${OLDEST_DSH} or newer${found}. Upgrade DSH; your plans and runs are kept.\n` +
      `great-plan: Great Plan 未启用：需要 DSH ${OLDEST_DSH} 或更新版本。请升级 DSH，已有的计划和执行记录都会保留。`,
  )
}

const DSH_MANIFEST = '@deepseek-ai/dsh-compaction/package.json'

/** Only for people to read. DSH has no service that tells it, but releases all its packages under one version. */
async function readDshVersion(): Promise<string | null> {
  try {
    // Imported, since DSH maps a plugin's peers to its own copies only in the module loader.
    return (await import(/* @vite-ignore */ DSH_MANIFEST, { with: { type: 'json' } })).default.version
  } catch (error) {
    warn(`could not read DSH's version: ${String(error)}`)
    return null
  }
}
