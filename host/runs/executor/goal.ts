/**
 * This file holds the paused goal of a run without phases. A phase gets none, since resuming it would start the phase
 * again.
 */
import { goalObjective } from '../../prompts/first-message.ts'
import type { RunServices } from '../engine/services.ts'
import type { Attempt, Run } from '../model/run.ts'

export function objectiveOf({ title, plan, setup }: Run, { note }: Attempt): string {
  return goalObjective(title, plan, note, setup.language)
}

/** A failure is only logged: the run does not depend on it, and the user can clear the goal. */
export async function closeGoal(
  { dsh, engine }: Pick<RunServices, 'dsh' | 'engine'>,
  run: Run,
  attempt: Attempt,
): Promise<void> {
  const { sessionId } = attempt
  try {
    const session = await dsh.open(sessionId)
    const objective = objectiveOf(run, attempt)
    if (run.finished) session?.completePausedGoal(objective)
    else session?.clearPausedGoal(objective)
    await session?.flush()
  } catch (error) {
    dsh.warn(`could not close the goal of session ${sessionId}: ${String(error)}`)
  }
  engine.dispatch(run.ref, { type: 'goal-closed', sessionId })
}
