/** The paused goal of a run without phases. A phase gets none, since resuming it would start the phase again. */
import type { Services } from '../../services.ts'
import { goalObjective } from '../../prompts/first-message.ts'
import type { Attempt, Run } from '../model/run.ts'

export function objectiveOf({ title, plan, setup }: Run, { note }: Attempt): string {
  return goalObjective(title, plan, note, setup.language)
}

/** A failure is only logged: the run does not depend on it, and the user can clear the goal. */
export async function closeGoal({ dsh, runs }: Services, run: Run, attempt: Attempt): Promise<void> {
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
  runs.note(run.ref, { type: 'goal-closed', sessionId })
}
