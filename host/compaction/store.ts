/** Keeps the settings in DSH's storage. */
import * as v from 'valibot'
import { compactionDraft, type CompactionSettings } from '../contract/compaction.ts'
import type { Table } from '../dsh/port.ts'
import { orRefuse } from '../refusal.ts'
import type { Registered } from './registry.ts'
import { DEFAULTS, readSettings } from './settings.ts'

const KEY = 'settings'
const record = v.object({ version: v.literal(1), settings: compactionDraft })

export function openStore(table: Table, methods: ReadonlyMap<string, Registered>) {
  function stored() {
    const parsed = v.safeParse(record, table.get(KEY))
    return parsed.success ? parsed.output.settings : undefined
  }

  return {
    current: () => readSettings(stored() ?? DEFAULTS, methods).settings,
    unreadable: () => table.get(KEY) !== undefined && !stored(),

    async save(settings: CompactionSettings): Promise<void> {
      // A method whose plugin is switched off for now keeps its place and its options.
      const steps = [...settings.steps]
      stored()?.steps.forEach((step, index) => {
        if (!methods.has(step.id)) steps.splice(index, 0, step)
      })
      await orRefuse('storage-failed', () => table.put(KEY, { version: 1, settings: { ...settings, steps } }))
    },

    reset: () => orRefuse('storage-failed', () => table.delete(KEY)),
  }
}
