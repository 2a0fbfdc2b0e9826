/** The Compaction panel's settings. */
import * as v from 'valibot'
import { mergeEdits } from './merge.ts'
import type { Registry } from './registry.ts'
import { DEFAULTS, readSettings } from './settings.ts'
import { type CompactionSettings, type FieldProblem, settingsForm, type SettingsForm } from '../contract/compaction.ts'
import type { Table } from '../dsh/port.ts'
import { Records } from '../storage/records.ts'

const KEY = 'settings'

export class CompactionStore {
  readonly #records: Records<{ settings: SettingsForm }>
  #lastWrite: Promise<unknown> = Promise.resolve()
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

  /** With `base`, stores only the fields in which `form` differs from it. Stores nothing if it returns problems. */
  save(form: SettingsForm, base?: SettingsForm): Promise<FieldProblem[]> {
    return this.#inTurn(async () => {
      const current = this.current()
      // A caller that knows nothing of the budget leaves it as it is.
      const read = (given: SettingsForm): ReturnType<typeof readSettings> =>
        readSettings({ ...given, namedReadTokens: given.namedReadTokens ?? current.namedReadTokens }, this.methods)
      const typed = read(form)
      if (typed.problems.length > 0) return typed.problems
      // Fields that are each in order may still clash, as a threshold and a retention can.
      const { settings, problems } = base
        ? read(mergeEdits(read(base).settings, typed.settings, current) as SettingsForm)
        : typed
      if (problems.length === 0) await this.#put(settings)
      return problems
    })
  }

  reset(): Promise<void> {
    return this.#inTurn(() => this.#records.delete(KEY))
  }

  #put(settings: CompactionSettings): Promise<void> {
    // A method whose plugin is switched off for now keeps its place and its options.
    const steps = [...settings.steps] as SettingsForm['steps']
    this.#records.get(KEY)?.settings.steps.forEach((step, index) => {
      if (!this.methods.has(step.id)) steps.splice(index, 0, step)
    })
    return this.#records.put(KEY, { settings: { ...settings, steps } })
  }

  /** Each write builds on the last, whether that failed or not. */
  #inTurn<T>(write: () => Promise<T>): Promise<T> {
    return (this.#lastWrite = this.#lastWrite.then(write, write))
  }
}
