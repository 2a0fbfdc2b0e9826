import type { Table } from '../dsh/port.ts'

/** A table that the migration writes to. What the disk refuses is read from memory, so a full disk hides no record. */
export class DraftTable {
  /** What the rest of the host reads and writes. */
  readonly table: Table
  readonly #stored: Table
  readonly #unwritten = new Map<string, unknown>()
  readonly #warn: (message: string) => void

  constructor(stored: Table, warn: (message: string) => void) {
    this.#stored = stored
    this.#warn = warn
    this.table = {
      damage: stored.damage,
      damagedFiles: stored.damagedFiles,
      get: key => this.#unwritten.get(key) ?? stored.get(key),
      entries: () => new Map([...stored.entries(), ...this.#unwritten]),
      put: (key, value) => stored.put(key, value).then(() => void this.#unwritten.delete(key)),
      delete: key => stored.delete(key).then(() => void this.#unwritten.delete(key)),
    }
  }

  /** Whether the disk has a record with this key, readable or not. */
  has(key: string): boolean {
    return this.#stored.get(key) !== undefined || this.#stored.damagedFiles?.has(key) === true
  }

  /** Returns whether the record is on disk. */
  async write(key: string, record: unknown): Promise<boolean> {
    try {
      await this.#stored.put(key, record)
      return true
    } catch (error) {
      this.#warn(`could not save the migrated record "${key}": ${String(error)}`)
      this.#unwritten.set(key, record)
      return false
    }
  }

  /** Has the key read as an unreadable record until DSH stops, so that nothing is written in its place. */
  reserve(key: string): void {
    this.#unwritten.set(key, {})
  }
}
