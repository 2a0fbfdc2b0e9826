import * as v from 'valibot'
import type { Table } from '../dsh/port.ts'
import { orRefuse } from '../contract/refusal.ts'

const VERSION = 1
const versioned = v.object({ version: v.literal(VERSION) })

/** A table of versioned records, validated once when it opens. One that this release cannot read is left untouched. */
export class Records<T extends object> {
  readonly #table: Table
  readonly #readable = new Map<string, T>()

  constructor(name: string, table: Table, schema: v.GenericSchema<unknown, T>, warn: (message: string) => void) {
    this.#table = table
    for (const [key, stored] of table.entries()) {
      const parsed = v.safeParse(schema, stored)
      if (parsed.success && v.is(versioned, stored)) this.#readable.set(key, parsed.output)
      else warn(`ignoring the ${name} record "${key}": it is damaged, or a later release wrote it`)
    }
  }

  get(key: string): T | undefined {
    return this.#readable.get(key)
  }

  isUnreadable(key: string): boolean {
    return !this.#readable.has(key) && this.#table.get(key) !== undefined
  }

  all(): [string, T][] {
    return [...this.#readable]
  }

  async put(key: string, record: T): Promise<void> {
    await orRefuse('storage-failed', () => this.#table.put(key, { ...record, version: VERSION }))
    this.#readable.set(key, record)
  }

  async delete(key: string): Promise<void> {
    await orRefuse('storage-failed', () => this.#table.delete(key))
    this.#readable.delete(key)
  }
}
