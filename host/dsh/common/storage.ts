import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Failure, Unavailable } from '../../contract.ts'
import { failureOf, Refusal } from '../../contract/refusal.ts'
import type { Table, Tables } from '../port.ts'
import { find, need } from './services.ts'

export interface Storage {
  tables: Tables
  gaps: Unavailable[]
  close(): Promise<void>
}

/** DSH refuses to open a domain over one bad record or another version. So the version stays 1, and records carry their own. */
const ANY_RECORD = { valueSchema: { parse: (value: unknown): unknown => value } }

/** DSH rewrites a domain's whole file for each change, so tables that hold plans have files of their own. */
const DOMAINS: Record<string, (keyof Tables)[]> = {
  great_plan: ['settings', 'choices', 'receipts', 'compaction'],
  great_plan_revisions: ['revisions'],
  great_plan_runs: ['runs'],
}

export async function openStorage(ctx: Context): Promise<Storage> {
  const tables = {} as Tables
  const gaps: Unavailable[] = []
  const closers = await Promise.all(
    Object.entries(DOMAINS).map(async ([name, names]) => {
      try {
        const domain = await need(ctx, 'storageDomain').open({
          name,
          version: 1,
          tables: Object.fromEntries(names.map(table => [table, ANY_RECORD])),
        })
        for (const table of names) tables[table] = domain.table(table) as Table
        return [() => domain.close()]
      } catch (error) {
        const damage: Failure = { code: 'storage-damaged', detail: fileOf(ctx, name) }
        const refuse = (): Promise<never> => Promise.reject(new Refusal(damage.code, damage))
        for (const table of names)
          tables[table] = { damage, get: () => undefined, entries: () => [], put: refuse, delete: refuse }
        gaps.push({ feature: 'storage', missing: failureOf(error).detail ?? name })
        return []
      }
    }),
  )
  return { tables, gaps, close: async () => void (await Promise.all(closers.flat().map(close => close()))) }
}

/** Under a backend other than DSH's default there is no file to name. */
function fileOf(ctx: Context, domain: string): string {
  const backends = find(ctx, 'storage')?.backend
  const root = backends?.names().includes('json') ? backends.get('json').root : undefined
  return root === undefined ? domain : join(root, `${domain}.json`)
}
