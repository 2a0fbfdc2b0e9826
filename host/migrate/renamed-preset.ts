/** DSH 0.2 calls `ptc` the preset that DSH 0.1 called `code`, and renames it in its own sessions. */
import type { Dsh } from '../dsh/port.ts'
import type { DraftTable } from './draft-table.ts'
import { readRunRecord } from './run-records.ts'

export async function followRenamedPreset(dsh: Dsh, runs: DraftTable): Promise<void> {
  for (const [key, stored] of runs.table.entries()) {
    const record = readRunRecord(stored)
    if (record?.run.setup.preset !== 'code') continue
    try {
      // The listing waits until DSH is far enough to know its presets. The user may have one of that name.
      await dsh.sessionIds()
      const ids = (await dsh.presets()).map(({ id }) => id)
      if (ids.includes('code') || !ids.includes('ptc')) return
      await runs.write(key, { ...record, run: { ...record.run, setup: { ...record.run.setup, preset: 'ptc' } } })
    } catch (error) {
      dsh.warn(`could not rename the preset of run "${key}": ${String(error)}`)
    }
  }
}
