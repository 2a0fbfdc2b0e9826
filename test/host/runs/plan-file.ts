/** A run of a plan that is kept in a file, whose first phase waits to be let go on. */
import { gate, Scripted, usualSteps } from './scripted.ts'
import { phasedPlan } from '../../dsh/phases.ts'

export const FILE = '计划.md'

/** Has a new session open the file, and returns its plan's name. */
export async function opened(world: Scripted, plan: string, sessionId = 'source') {
  const planner = world.host.add(sessionId)
  const origin = { kind: 'file', path: FILE }
  planner.log({ type: 'plan', callId: 'offered', rootCallId: 'offered', plan, origin, writtenAt: Date.now() })
  planner.log({ type: 'turn-end', at: 0, reason: 'completed' })
  return (await world.status(sessionId)).plan.review
}

export async function startFromFile(
  request = {},
  { plan = phasedPlan(), revised = undefined, steps = usualSteps(1) } = {},
) {
  const world = await Scripted.booted()
  const save = text => world.project.write({ [FILE]: text })
  save(plan)
  const review = await opened(world, plan)
  const revision = revised && (await world.get('revision.use', { review, text: revised })).hash
  const held = gate()
  world.says(1, [held, ...steps])
  const { ref } = await world.inPhases({ review, revision, ...request })
  return { world, ref, save, goOn: () => (held.open(), world.rest()) }
}
