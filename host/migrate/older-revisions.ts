/** Format 2 kept one record of edits and comments for each session. Format 3 keeps the same record for each plan. */
import * as v from 'valibot'
import type { Dsh } from '../dsh/port.ts'
import { lineageOf } from '../plan/lineage.ts'
import { planEntryAt } from '../plan/plans.ts'
import { markup, revisionKey, REVISIONS_FORMAT } from '../storage/revisions.ts'
import type { DraftTable } from './draft-table.ts'
import { plannerOpener } from './planner.ts'

const format2 = v.object({ ...markup.entries, version: v.literal(2) })
const current = v.object({ ...markup.entries, version: v.literal(REVISIONS_FORMAT) })

export async function moveOlderRevisions(dsh: Dsh, revisions: DraftTable): Promise<void> {
  const open = plannerOpener(dsh)

  /** Returns whether the older record may go. It belongs to the plan that it was last written for. */
  async function move(sessionId: string, record: v.InferOutput<typeof format2>): Promise<boolean> {
    const entries = (await open(sessionId))?.entries()
    if (!entries) return true
    const plan = planEntryAt(entries, record.planSeq)
    // A plan can leave its log in a crash. The user's words are kept all the same.
    const key = revisionKey({ sessionId, id: plan ? lineageOf(entries, plan).id : `lost-${record.planSeq}` })
    if (revisions.has(key)) return v.is(current, revisions.table.get(key))
    return revisions.write(key, { ...record, version: REVISIONS_FORMAT })
  }

  for (const [sessionId, record] of revisions.table.entries()) {
    if (!v.is(format2, record)) continue
    try {
      if (await move(sessionId, record)) await revisions.table.delete(sessionId)
    } catch (error) {
      dsh.warn(`could not migrate the edits and comments of session ${sessionId}: ${String(error)}`)
    }
  }
}
