/**
 * Brings what earlier releases stored to the current formats, once, before the rest of the host reads anything.
 *
 * A record is deleted only after the one that replaces it is on disk, and no record replaces one that exists. So DSH
 * may be killed at any write, and the next start goes on from there. What is damaged, or a later release's, stays.
 */
import type { Failure } from '../contract.ts'
import type { Dsh, Tables } from '../dsh/port.ts'
import { DraftTable } from './draft-table.ts'
import { moveOlderRevisions } from './older-revisions.ts'
import { moveOlderRuns } from './older-runs.ts'
import { followRenamedPreset } from './renamed-preset.ts'
import { upgradeRunRecords } from './run-records.ts'

export interface Migrated {
  tables: Tables
  /** A file of an older format cannot be read, so any plan may have a run that is not in `tables`. */
  unmigrated: Failure | null
}

/** A record that cannot be moved is reported, and tried again at the next start. */
export async function migrate(dsh: Dsh, stored: Tables): Promise<Migrated> {
  const runs = new DraftTable(stored.runs, dsh.warn)
  const revisions = new DraftTable(stored.revisions, dsh.warn)
  const tables = { ...stored, runs: runs.table, revisions: revisions.table }
  await moveOlderRevisions(dsh, revisions)
  await upgradeRunRecords(runs)
  await moveOlderRuns(dsh, tables, runs)
  await followRenamedPreset(dsh, runs)
  return { tables, unmigrated: stored.receipts.damage ?? stored.olderRuns.damage ?? null }
}
