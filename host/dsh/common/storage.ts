import type { Context } from '@deepseek-ai/cordis'
import type { Unavailable } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import type { Table, Tables } from '../port.ts'
import { need } from './services.ts'

export interface Storage {
  tables: Tables
  gaps: Unavailable[]
  close(): Promise<void>
}

/** DSH refuses to open a domain over one bad record or another version. So the version stays 1, and records carry their own. */
const ANY_RECORD = { valueSchema: { parse: (value: unknown): unknown => value } }

function eachTable<T>(make: (name: keyof Tables) => T): Record<keyof Tables, T> {
  return { settings: make('settings'), choices: make('choices'), receipts: make('receipts'), compaction: make('compaction') }
}

/** Without storage the plugin still runs plans in place; every write fails with the reason. */
export async function openStorage(ctx: Context): Promise<Storage> {
  try {
    const domain = await need(ctx, 'storageDomain').open({ name: 'great_plan', version: 1, tables: eachTable(() => ANY_RECORD) })
    return { tables: eachTable(name => domain.table(name) as Table), gaps: [], close: () => domain.close() }
  } catch (error) {
    const refuse = (): Promise<never> => Promise.reject(error)
    return {
      tables: eachTable((): Table => ({ get: () => undefined, entries: () => [], put: refuse, delete: refuse })),
      gaps: [{ feature: 'storage', missing: failureOf(error).detail ?? 'storageDomain' }],
      close: () => Promise.resolve(),
    }
  }
}
