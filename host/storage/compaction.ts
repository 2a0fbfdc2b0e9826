/** The Compaction panel's settings. */
import * as v from 'valibot'
import type { Registry } from '../compaction/registry.ts'
import { DEFAULTS, readSettings } from '../compaction/settings.ts'
import { settingsForm, type SettingsForm, type CompactionSettings } from '../contract/compaction.ts'
import type { Table } from '../dsh/port.ts'
import { Records } from './records.ts'

const KEY = 'settings'

export class CompactionStore {
  readonly #records: Records<{ settings: SettingsForm }>
  readonly methods: Registry['methods']

  constructor(table: Table, { methods }: Registry, warn: (message: string) => void) {
    this.#records = new Records('compaction', table, v.object({ settings: settingsForm }), warn)
    this.methods = methods
  }

  current(): CompactionSettings {
    return readSettings(this.#records.get(KEY)?.settings ?? DEFAULTS, this.methods).settings
  }

  unreadable(): boolean {
    return this.#records.isUnreadable(KEY)
  }

  save(settings: CompactionSettings): Promise<void> {
    // A method whose plugin is switched off for now keeps its place and its options.
    const steps: SettingsForm['steps'] = [...settings.steps] as SettingsForm['steps']
    this.#records.get(KEY)?.settings.steps.forEach((step, index) => {
      if (!this.methods.has(step.id)) steps.splice(index, 0, step)
    })
    return this.#records.put(KEY, { settings: { ...settings, steps } })
  }

  reset(): Promise<void> {
    return this.#records.delete(KEY)
  }
}
