/** Tells the host lines apart by their services. On any other host nothing starts, and DSH is left as it is. */
import { findPackageJSON } from 'node:module'
import { readFile } from 'node:fs/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { Unavailable } from '../contract.ts'
import { createDsh } from './common/dsh.ts'
import type { Line } from './common/line.ts'
import { openStorage } from './common/storage.ts'
import { connectCompaction } from './compaction/index.ts'
import type { CompactionPort } from './compaction/port.ts'
import type { Dsh, Tables } from './port.ts'
import { rc8, RC8_SERVICES } from './rc8/line.ts'

export interface Host {
  dsh: Dsh
  compactionPort: CompactionPort
  tables: Tables
  storageGaps: Unavailable[]
  dshVersion: string | null
}

const LINES: [services: string[], line: (ctx: Context) => Line][] = [[RC8_SERVICES, rc8]]

/** `start` returns what must finish before the storage closes. */
export function whenHostIsReady(ctx: Context, start: (host: Host) => () => Promise<void>): void {
  for (const [services, line] of LINES) {
    ctx.inject(services, async (scope) => {
      const dsh = createDsh(scope, line(scope))
      const [{ tables, gaps, close }, dshVersion] = await Promise.all([openStorage(scope), readDshVersion(dsh)])
      const stop = start({ dsh, compactionPort: connectCompaction(scope, dsh.line), tables, storageGaps: gaps, dshVersion })
      return () => stop().finally(close)
    })
  }
}

/** For bug reports only. DSH has no service that tells it, but releases all its packages under one version. */
async function readDshVersion(dsh: Dsh): Promise<string | null> {
  try {
    const manifest = findPackageJSON('@deepseek-ai/dsh-compaction', import.meta.url)
    return manifest === undefined ? null : (JSON.parse(await readFile(manifest, 'utf8')) as { version: string }).version
  } catch (error) {
    dsh.warn(`could not read DSH's version: ${String(error)}`)
    return null
  }
}
