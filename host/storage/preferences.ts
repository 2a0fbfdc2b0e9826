/** Settings and remembered choices. Each is a record of its own, so two tabs never overwrite each other's change. */
import * as v from 'valibot'
import { type Choices, DEFAULT_SETTINGS, type Settings } from '../contract.ts'
import { choices, settingsChange } from '../contract/requests.ts'
import type { Tables } from '../dsh/port.ts'
import { Records } from './records.ts'

export class Preferences {
  readonly #settings: Records<{ value: Partial<Settings> }>
  readonly #choices: Records<{ value: Choices }>

  constructor(tables: Pick<Tables, 'settings' | 'choices'>, warn: (message: string) => void) {
    this.#settings = new Records('settings', tables.settings, v.object({ value: settingsChange }), warn)
    this.#choices = new Records('choices', tables.choices, v.object({ value: choices }), warn)
  }

  settings(): Settings {
    return Object.assign({ ...DEFAULT_SETTINGS }, ...this.#settings.all().map(([, record]) => record.value))
  }

  async update(change: Partial<Settings>): Promise<void> {
    for (const key of Object.keys(change)) this.#settings.requireWritable(key)
    await Promise.all(
      Object.entries(change).map(([key, value]) =>
        value === DEFAULT_SETTINGS[key as keyof Settings]
          ? this.#settings.delete(key)
          : this.#settings.put(key, { value: { [key]: value } }),
      ),
    )
  }

  remembered(directory: string): Choices | undefined {
    return this.#choices.get(directory)?.value
  }

  allRemembered(): { directory: string; choices: Choices }[] {
    return this.#choices.all().map(([directory, record]) => ({ directory, choices: record.value }))
  }

  remember(directory: string, value: Choices): Promise<void> {
    return this.#choices.put(directory, { value })
  }

  forget(directory: string): Promise<void> {
    return this.#choices.delete(directory)
  }
}
