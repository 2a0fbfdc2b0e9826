/** Moves the runs and receipts of formats 1 and 2 into the table of runs. */
import * as v from 'valibot'
import type { RunRef } from '../contract.ts'
import type { Dsh, Table, Tables } from '../dsh/port.ts'
import { afterReading, setupAtStart } from '../runs/adoption/adopt.ts'
import { tracesIn } from '../runs/adoption/find.ts'
import { runKey, RunStore } from '../runs/engine/store.ts'
import { Preferences } from '../storage/preferences.ts'
import { Revisions } from '../storage/revisions.ts'
import type { DraftTable } from './draft-table.ts'
import { olderRun, receipt, runOfKey } from './format-2.ts'
import { type OlderRecords, toFormat3 } from './format-2-to-3.ts'
import { plannerOpener } from './planner.ts'
import { inCurrentFormat, readRunRecord } from './run-records.ts'

/** All that the older tables hold of one run. */
interface Found extends OlderRecords {
  ref: RunRef
  /** Where those records are. */
  places: [Table, key: string][]
  /** False if there is, or may be, one more that cannot be read. */
  isWhole: boolean
}

/** By the key that each run has in the table of runs. */
function findOlderRuns({ receipts, olderRuns }: Tables, warn: (message: string) => void): Map<string, Found> {
  const all = new Map<string, Found>()
  const isWhole = !receipts.damage && !olderRuns.damage

  function read<T>(table: Table, schema: v.GenericSchema<unknown, T>, take: (found: Found, record: T) => void): void {
    for (const [key, stored] of table.entries()) {
      const ref = runOfKey(key)
      const parsed = v.safeParse(schema, stored)
      if (!ref || !parsed.success) warn(`ignoring the record "${key}": it is damaged, or a later release wrote it`)
      if (!ref) continue
      const found = all.get(runKey(ref)) ?? { ref, run: undefined, receipts: [], places: [], isWhole }
      all.set(runKey(ref), found)
      if (parsed.success) {
        take(found, parsed.output)
        found.places.push([table, key])
      } else found.isWhole = false
    }
  }

  read(receipts, receipt, (found, record) => found.receipts.push(record))
  read(olderRuns, olderRun, (found, record) => (found.run = record))
  return all
}

export async function moveOlderRuns(dsh: Dsh, tables: Tables, runs: DraftTable): Promise<void> {
  const all = findOlderRuns(tables, dsh.warn)
  if (all.size === 0 || runs.table.damage) return
  const open = plannerOpener(dsh)
  // The host's own stores report what cannot be read, once they open.
  const ignore = (): void => {}
  const sources = {
    dsh,
    preferences: new Preferences(tables, ignore),
    revisions: new Revisions(tables.revisions, ignore),
    runs: new RunStore(tables.runs, { warn: ignore, glance: dsh.glance }, ignore),
  }
  const hasRecord = (ref: RunRef): boolean => all.has(runKey(ref)) || runs.has(runKey(ref))

  /** Returns whether the older records may go. */
  async function move(key: string, found: Found): Promise<boolean> {
    if (runs.has(key)) return readRunRecord(runs.table.get(key)) !== undefined
    if (!found.isWhole) throw new Error('not all of its records can be read')
    const planner = await open(found.ref.sessionId)
    // A run is reached through its planner, so it is gone with that.
    if (!planner) return true
    const trace = [...tracesIn(planner, hasRecord)].find(({ ref }) => runKey(ref) === key)
    if (!trace) return false

    const now = Date.now()
    const converted = toFormat3(found, trace, await setupAtStart(sources, planner, trace), now)
    if (!converted) return true
    // The run had phases, and the record that named them is lost. The log's own account of it stays.
    if (trace.card?.phases !== undefined && !converted.run.setup.division) return false
    const record = inCurrentFormat(converted)
    return runs.write(key, { ...record, run: await afterReading(dsh, record.run, now) })
  }

  for (const [key, found] of all) {
    try {
      if (await move(key, found)) for (const [table, place] of found.places) await table.delete(place)
    } catch (error) {
      dsh.warn(`could not migrate a run of session ${found.ref.sessionId}: ${String(error)}`)
      // Its plan may have run, and must not start again for lack of a record.
      if (!runs.has(key)) runs.reserve(key)
    }
  }
}
