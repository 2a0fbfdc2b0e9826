/** Has a phase that runs again take its text from the plan's file, where the user has corrected it. */
import { LIMITS, type StartPreview } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Session } from '../../dsh/port.ts'
import type { Edition } from '../../plan/phases/rework.ts'
import { requireFits } from '../../session/requirements.ts'
import { currentAttempts } from '../model/attempts.ts'
import { correctedBy, differenceOf } from '../model/differences.ts'
import { type Run, watchesFile } from '../model/run.ts'
import { editionAt, type VersionEvent, versionOf } from '../model/versions.ts'
import { readFileOf } from '../observation/plan-file.ts'

export interface Correction {
  event: Extract<VersionEvent, { type: 'edited' }>
  shown: NonNullable<StartPreview['correction']>
}

export function requireRoomFor(run: Run, { plan }: Edition): void {
  if (versionOf(run) + 1 >= LIMITS.planVersions) throw new Refusal('too-many-versions', { limit: LIMITS.planVersions })
  requireFits(plan, LIMITS.planChars, 'revision-too-long')
}

/** A phase that has yet to start needs none, since the run asks about its file before that. */
export async function correctionOf(planner: Session, run: Run, position: number): Promise<Correction | undefined> {
  const file = watchesFile(run) && currentAttempts(run)[position] ? await readFileOf(planner, run) : undefined
  const edition = file && 'plan' in file ? correctedBy(run, position, file.plan) : undefined
  if (!edition) return undefined
  return {
    event: { type: 'edited', edition, source: 'file', at: Date.now(), started: position },
    shown: { path: run.setup.planFile!, changes: differenceOf(editionAt(run), edition, position).changes },
  }
}
