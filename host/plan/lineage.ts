/** Which of a log's plans are versions of one plan, and so share the user's edit and comments. */
import type { Entry, PlanEntry } from '../dsh/port.ts'
import { digestOf } from '../hash.ts'
import { startedIn } from './plans.ts'

export interface Lineage {
  /** The id is unique in a session. A file or an answer that is set aside and offered again keeps its id. */
  id: string
  /** The versions are listed oldest first. */
  versions: PlanEntry[]
}

/** This starts the delivery id of feedback that is sent as a message. */
export const FEEDBACK_DELIVERY = 'great-plan-feedback-'

const PLANNER = 'planner'

/** Where a plan's next version would come from. `drafting` is plan mode before anything has been submitted. */
function originKeyOf({ origin, callId }: PlanEntry, drafting: boolean): string {
  if (origin.kind === 'file') return `file ${origin.path}`
  return origin.kind === 'answer' && !drafting ? `answer ${callId}` : PLANNER
}

/**
 * A plan with its earlier and later versions: the readings of one file, or the drafts of one spell of plan mode.
 * Feedback on a file or an answer makes the next draft a version of it. A plan that runs has no later version.
 */
export function lineageOf(entries: readonly Entry[], plan: PlanEntry): Lineage {
  const open = new Map<string, Lineage>()
  const closedAt = new Map<string, number>()
  let latest: Lineage | undefined
  let found: Lineage = { id: plan.callId, versions: [plan] }
  let drafting = false

  function close(seq: number, ends: (key: string, lineage: Lineage) => boolean): void {
    for (const [key, lineage] of open) {
      if (!ends(key, lineage)) continue
      open.delete(key)
      closedAt.set(key, seq)
    }
  }

  for (const entry of entries) {
    if (entry.type === 'plan') {
      const own = originKeyOf(entry, drafting)
      latest = open.get(own) ?? { id: digestOf([own, closedAt.get(own)]).slice(0, 16), versions: [] }
      latest.versions.push(entry)
      open.set(own, latest)
      close(entry.seq, (key, lineage) => lineage === latest && key !== own)
      if (entry.origin.kind === 'review') drafting = false
      if (entry.seq === plan.seq) found = latest
    } else if (entry.type === 'plan-mode') {
      drafting = entry.active
      if (!entry.active) close(entry.seq, key => key === PLANNER)
    } else if (entry.type === 'message') {
      if (latest && entry.message.deliveryId?.startsWith(FEEDBACK_DELIVERY)) open.set(PLANNER, latest)
    } else if ((entry.type === 'verdict' && entry.approved) || startedIn([entry])) {
      close(entry.seq, (_key, lineage) => lineage === latest)
    }
  }
  return found
}
