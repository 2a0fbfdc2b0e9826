import * as v from 'valibot'
import type { Failure } from '../contract.ts'
import { orRefuse, Refusal } from '../contract/refusal.ts'
import type { Table } from '../dsh/port.ts'

/** A table of versioned records, validated once when it opens. One that this release cannot read is left untouched. */
export class Records<T extends object> {
  readonly damage: Failure | undefined
  readonly #name: string
  readonly #table: Table
  readonly #format: number
  readonly #readable = new Map<string, T>()
  readonly #unreadable = new Set<string>()

  /** Records are read and written in `format` alone. The migration has moved those of earlier ones. */
  constructor(
    name: string,
    table: Table,
    schema: v.GenericSchema<unknown, T>,
    warn: (message: string) => void,
    format: number = 1,
  ) {
    this.damage = table.damage
    this.#name = name
    this.#table = table
    this.#format = format
    const known = v.object({ version: v.literal(format) })
    for (const [key, stored] of table.entries()) {
      const parsed = v.safeParse(schema, stored)
      if (parsed.success && v.is(known, stored)) this.#readable.set(key, parsed.output)
      else this.#unreadable.add(key)
    }
    for (const key of table.damagedFiles?.keys() ?? []) this.#unreadable.add(key)
    for (const key of this.#unreadable)
      warn(`ignoring the ${name} record "${key}": it is damaged, or a later release wrote it`)
  }

  get(key: string): T | undefined {
    return this.#readable.get(key)
  }

  isUnreadable(key: string): boolean {
    return this.#unreadable.has(key)
  }

  get areAllRead(): boolean {
    return !this.damage && this.#unreadable.size === 0
  }

  all(): [string, T][] {
    return [...this.#readable]
  }

  requireWritable(key: string): void {
    if (this.isUnreadable(key)) throw new Refusal('record-unreadable', { detail: `${this.#name}.${key}` })
  }

  async put(key: string, record: T): Promise<void> {
    this.requireWritable(key)
    await orRefuse('storage-failed', () => this.#table.put(key, { ...record, version: this.#format }))
    this.#readable.set(key, record)
  }

  async delete(key: string): Promise<void> {
    this.requireWritable(key)
    await orRefuse('storage-failed', () => this.#table.delete(key))
    this.#readable.delete(key)
  }
}
