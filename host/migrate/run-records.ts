/** From format 3 on a run has one record, and each later format is one pure step from the format before. */
import * as v from 'valibot'
import { FORMAT, type StoredRun, storedRun } from '../runs/engine/format.ts'
import type { DraftTable } from './draft-table.ts'
import { toFormat4 } from './format-3-to-4.ts'

/** By the format that it reads. A step throws if the record is not of that format. */
const STEPS: Record<number, (record: unknown) => object> = { 3: toFormat4 }

const versioned = v.looseObject({ version: v.number() })

/** Throws if the record is damaged, or a later release wrote it. */
export function inCurrentFormat(stored: unknown): StoredRun & { version: number } {
  let record = v.parse(versioned, stored)
  while (record.version !== FORMAT) {
    const step = STEPS[record.version]
    if (!step) throw new Error(`no step leads from format ${record.version} to ${FORMAT}`)
    record = { ...step(record), version: record.version + 1 }
  }
  return { ...v.parse(storedRun, record), version: FORMAT }
}

/** Undefined for a record that this release cannot read. The store of runs reports those. */
export function readRunRecord(stored: unknown): StoredRun | undefined {
  try {
    return inCurrentFormat(stored)
  } catch {
    return undefined
  }
}

export async function upgradeRunRecords(runs: DraftTable): Promise<void> {
  for (const [key, stored] of runs.table.entries()) {
    const upgraded = v.is(versioned, stored) && stored.version < FORMAT && readRunRecord(stored)
    if (upgraded) await runs.write(key, upgraded)
  }
}
