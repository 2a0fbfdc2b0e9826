import { readdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Failure, Unavailable } from '../../contract.ts'
import { failureOf, Refusal } from '../../contract/refusal.ts'
import type { Table, Tables } from '../port.ts'
import { find, need } from '../runtime/services.ts'
import { emptySharedFile } from '../upgrade/shared-file.ts'
import { warn } from '../warnings.ts'

/** `numberings` is for the port's own use. */
type AllTables = Tables & { numberings: Table }

export interface Storage {
  tables: AllTables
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
  tables: Partial<Record<keyof AllTables, string>>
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
  { name: 'great_plan_numberings', tables: { numberings: 'sessions' }, layout: 'per-record' },
]

export async function openStorage(ctx: Context): Promise<Storage> {
  const tables = {} as AllTables
  const gaps: Unavailable[] = []
  const closers: (() => Promise<void>)[] = []
  const root = rootOf(ctx)

  async function open({ name, layout, tables: named }: Domain): Promise<void> {
    const names = Object.entries(named) as [keyof AllTables, string][]
    try {
      const schemas = Object.fromEntries(names.map(([, table]) => [table, ANY_RECORD]))
      const domain = await need(ctx, 'storageDomain').open({ name, version: 1, layout, tables: schemas })
      closers.push(() => domain.close())
      for (const [ours, table] of names) {
        const opened = domain.table(table) as Table
        tables[ours] = layout && root ? await withOwnFiles(opened, join(root, name), table) : opened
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

/** `domain` is the domain's folder. A shared file that cannot be emptied counts as one more damaged file. */
async function withOwnFiles(opened: Table, domain: string, name: string): Promise<Table> {
  const table = await withDamagedFiles(opened, join(domain, name))
  const shared = `${domain}.json`
  try {
    await emptySharedFile(shared, name, table)
    return table
  } catch (error) {
    warn(`could not take the records out of ${shared}: ${String(error)}`)
    return { ...table, damagedFiles: new Map([...table.damagedFiles!, [basename(shared), shared]]) }
  }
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
