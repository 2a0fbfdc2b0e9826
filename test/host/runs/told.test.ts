// An executor is told how things stand, and the preview shows that.
import { answer, finish, Scripted } from './scripted.ts'
import { expect, test } from 'vitest'
import { LIMITS } from '../../../host/contract.ts'
import { eachPhase, phasedPlan } from '../../dsh/phases.ts'
import { commitAll } from '../../dsh/tree.ts'

const AWAY = 'the user may be away'
const UNLIMITED = /budget is unlimited/
const heardBy = ({ host, starts }, place) => host.load(starts[place].sessionId).heard

async function booted() {
  const world = await Scripted.booted()
  commitAll(world.project.directory)
  return world
}

test.each([
  [{}, false, true],
  [{ automatic: true }, true, true],
  [{ automatic: true, tokenLimit: 1e6 }, true, false],
])('with %j the user is away: %s, and the budget unlimited: %s', async (wishes, isAway, isUnlimited) => {
  const world = await booted()
  const request = { review: await world.submit(phasedPlan(2)), phases: eachPhase(2) }
  const { parts } = await world.get('preview', { ...request, ...wishes })
  // A script may name these only at the start.
  const { shown } = await world.get('preview', request)
  await world.inPhases({ ...request, ...wishes, shown }, 2)
  const [message] = heardBy(world, 0)
  expect(message.trimEnd()).toBe(parts.map(({ text }) => text).join('\n\n'))
  expect([message.includes(AWAY), UNLIMITED.test(message)]).toEqual([isAway, isUnlimited])
  expect(message).toContain('Do not commit, stage or switch branches')
})

test("every executor hears of the user's uncommitted files, and not of the run's own", async () => {
  const world = await booted()
  const drafts = Array.from({ length: LIMITS.uncommittedFiles }, (_, index) => [`z-${index}`, ''])
  world.project.write({ 'shared': 'mine', '"笔记".md': 'mine', ...Object.fromEntries(drafts) })
  await world.inPhases({ automatic: true }, 2)
  await world.restart()
  for (const place of [0, 1]) expect(world.starts[place].text).not.toContain('"shared"')
  const { ref } = await world.tab()
  const { parts } = await world.get('run.preview', { slot: { run: ref, position: 1, attempt: 1 } })
  const [list] = parts.at(-1).text.split('\n\n')
  expect(list).toMatch(/not from the user.*- "shared".*\n.*\b2\b[^"]*$/s)
  expect([list.includes(JSON.stringify('"笔记".md')), list.includes('marker')]).toEqual([true, false])
})

test('a reminder after a refused report names the check that failed', async () => {
  const world = await booted()
  world.says(1, [finish(), answer('That is all.')], [finish('blocked')])
  await world.inPhases({ automatic: true, checks: ['echo NOT-YET; false', ''] }, 2)
  expect(heardBy(world, 0).at(-1)).toMatch(/without a report.*echo NOT-YET; false.*Tries left: 2/s)
})
