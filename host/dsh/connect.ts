/**
 * Tells the host lines apart by their services. On any other host only the reason is served, and DSH is left as it is.
 */
import type { Context } from '@deepseek-ai/cordis'
import type { Unavailable } from '../contract.ts'
import { failureOf } from '../contract/refusal.ts'
import { createDsh } from './common/dsh.ts'
import type { Line } from './common/line.ts'
import { followManager } from './common/manager.ts'
import { lacks } from './common/services.ts'
import { openStorage } from './common/storage.ts'
import type { Dsh, Tables } from './port.ts'
import { rc8, RC8_NEEDS } from './rc8/line.ts'
import { type Handle, serve } from './transport.ts'
import { v02, V02_NEEDS } from './v02/line.ts'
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
  /** Answers for as long as no line has started. */
  withoutHost(missing: string, dshVersion: string | null): Handle
}

/** Each need is `service.method`. The first service is one that no other line has. */
const LINES: [needs: string[], line: (ctx: Context) => Line][] = [
  [RC8_NEEDS, rc8],
  [V02_NEEDS, v02],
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
  serve(ctx, plugin.endpoints, async (endpoint, payload) => {
    const handle = (await started)?.handle ?? plugin.withoutHost(startFailure ?? whatIsMissing(ctx), await dshVersion)
    return handle(endpoint, payload)
  })

  async function start(scope: Context, line: (ctx: Context) => Line): Promise<ReturnType<Plugin['start']>> {
    const { tables, gaps, close } = await openStorage(scope)
    try {
      const dsh = await createDsh(scope, line(scope))
      const { handle, stop } = plugin.start({ dsh, tables, storageGaps: gaps, dshVersion: await dshVersion })
      return { handle, stop: () => stop().finally(close) }
    } catch (error) {
      await close()
      throw error
    }
  }

  for (const [needs, line] of LINES) {
    ctx.inject([...new Set(needs.map(need => need.split('.')[0]!))], async scope => {
      if (started || lacking(scope, needs).length > 0) return
      const starting = start(scope, line)
      // Thrown on, the error makes Cordis undo whatever the line had registered by then.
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
}

const lacking = (ctx: Context, needs: string[]): string[] => needs.filter(need => lacks(ctx, need))

/** What the nearest line lacks, or with no line near, the mark of each. */
function whatIsMissing(ctx: Context): string {
  const marks = LINES.map(([needs]) => needs[0]!.split('.')[0]!)
  const nearest = LINES[marks.findIndex(mark => ctx.get(mark) !== undefined)]
  return nearest ? lacking(ctx, nearest[0]).join(', ') : marks.join(' / ')
}

const DSH_MANIFEST = '@deepseek-ai/dsh-compaction/package.json'

/** For bug reports only. DSH has no service that tells it, but releases all its packages under one version. */
async function readDshVersion(): Promise<string | null> {
  try {
    // Imported, since 0.2 maps a plugin's peers to its own copies only in the module loader.
    return (await import(/* @vite-ignore */ DSH_MANIFEST, { with: { type: 'json' } })).default.version
  } catch (error) {
    warn(`could not read DSH's version: ${String(error)}`)
    return null
  }
}
