/** Settings and remembered choices. Each is a record of its own, so two tabs never overwrite each other's change. */
import * as v from 'valibot'
import { DEFAULT_SETTINGS, type RememberedChoices, type Settings } from '../contract.ts'
import { choices, settingsChange } from '../contract/requests.ts'
import type { Tables } from '../dsh/port.ts'
import { Records } from './records.ts'

const choicesRecord = v.object({
  value: v.object({
    ...choices.entries,
    permission: v.optional(v.object({ id: v.string(), sandbox: v.string(), approval: v.string() })),
  }),
  /** Absent where an earlier release stored all that the dialog showed, chosen or not, and never a permission. */
  onlyChosen: v.optional(v.literal(true)),
})
type ChoicesRecord = v.InferOutput<typeof choicesRecord>

/** DSH's preset for a session whose user picks none. */
const STOCK_PRESET = 'standard'

/** In an earlier release's record, a stock value that its route had no use for was filled in, and is no choice. */
function chosenIn({ value, onlyChosen }: ChoicesRecord): RememberedChoices {
  if (onlyChosen) return value
  const chosen: RememberedChoices = { ...value }
  if (value.route !== 'compact' && value.compactionMode === DEFAULT_SETTINGS.compactionMode)
    delete chosen.compactionMode
  if (value.route === 'fresh') chosen.permissionUnknown = true
  else if (value.preset === STOCK_PRESET) chosen.preset = null
  return chosen
}

export class Preferences {
  readonly #settings: Records<{ value: Partial<Settings> }>
  readonly #choices: Records<ChoicesRecord>

  constructor(tables: Pick<Tables, 'settings' | 'choices'>, warn: (message: string) => void) {
    this.#settings = new Records('settings', tables.settings, v.object({ value: settingsChange }), warn)
    this.#choices = new Records('choices', tables.choices, choicesRecord, warn)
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

  remembered(directory: string): RememberedChoices | undefined {
    const record = this.#choices.get(directory)
    return record && chosenIn(record)
  }

  allRemembered(): { directory: string; choices: RememberedChoices }[] {
    return this.#choices.all().map(([directory, record]) => ({ directory, choices: chosenIn(record) }))
  }

  remember(directory: string, value: ChoicesRecord['value']): Promise<void> {
    return this.#choices.put(directory, { value, onlyChosen: true })
  }

  forget(directory: string): Promise<void> {
    return this.#choices.delete(directory)
  }
}
