import { readdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Failure, Unavailable } from '../../contract.ts'
import { failureOf, Refusal } from '../../contract/refusal.ts'
import type { Table, Tables } from '../port.ts'
import { find, need } from '../runtime/services.ts'

export interface Storage {
  tables: Tables
  gaps: Unavailable[]
  close(): Promise<void>
}

/**
 * DSH refuses to open a domain over one bad record or another version. So the version stays 1, and records carry their
 * own.
 */
const ANY_RECORD = { valueSchema: { parse: (value: unknown): unknown => value } }

interface Domain {
  name: string
  /** Ours, and what each is called in the domain. */
  tables: Partial<Record<keyof Tables, string>>
  /** A file for each record. */
  layout?: 'per-record'
}

/** Without a layout DSH rewrites a domain's whole file for each change, so tables that hold plans stand apart. */
const DOMAINS: Domain[] = [
  {
    name: 'great_plan',
    tables: { settings: 'settings', choices: 'choices', receipts: 'receipts', compaction: 'compaction' },
  },
  { name: 'great_plan_revisions', tables: { revisions: 'revisions' } },
  { name: 'great_plan_runs', tables: { olderRuns: 'runs' } },
  { name: 'great_plan_run_records', tables: { runs: 'runs' }, layout: 'per-record' },
]

export async function openStorage(ctx: Context): Promise<Storage> {
  const tables = {} as Tables
  const gaps: Unavailable[] = []
  const closers: (() => Promise<void>)[] = []
  const root = rootOf(ctx)

  async function open({ name, layout, tables: named }: Domain): Promise<void> {
    const names = Object.entries(named) as [keyof Tables, string][]
    try {
      const schemas = Object.fromEntries(names.map(([, table]) => [table, ANY_RECORD]))
      const domain = await need(ctx, 'storageDomain').open({ name, version: 1, layout, tables: schemas })
      closers.push(() => domain.close())
      for (const [ours, table] of names) {
        const opened = domain.table(table) as Table
        tables[ours] = layout && root ? await withDamagedFiles(opened, join(root, name, table)) : opened
      }
    } catch (error) {
      const damage: Failure = { code: 'storage-damaged', detail: root ? join(root, `${name}.json`) : name }
      const refuse = (): Promise<never> => Promise.reject(new Refusal(damage.code, damage))
      for (const [ours] of names)
        tables[ours] = { damage, get: () => undefined, entries: () => [], put: refuse, delete: refuse }
      gaps.push({ feature: 'storage', missing: failureOf(error).detail ?? name })
    }
  }

  await Promise.all(DOMAINS.map(open))
  return { tables, gaps, close: async () => void (await Promise.all(closers.map(close => close()))) }
}

/** DSH reads a record's damaged file as no record at all. */
async function withDamagedFiles(table: Table, folder: string): Promise<Table> {
  const files = await readdir(folder).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? [] : Promise.reject(error),
  )
  const keys = files.filter(file => file.endsWith('.json')).map(file => basename(file, '.json'))
  return {
    damagedFiles: new Map(
      keys.filter(key => table.get(key) === undefined).map(key => [key, join(folder, `${key}.json`)]),
    ),
    get: key => table.get(key),
    entries: () => table.entries(),
    put: (key, value) => table.put(key, value),
    delete: key => table.delete(key),
  }
}

/** Under a backend other than DSH's default there is no file to name. */
function rootOf(ctx: Context): string | undefined {
  const backends = find(ctx, 'storage')?.backend
  return backends?.names().includes('json') ? backends.get('json').root : undefined
}
