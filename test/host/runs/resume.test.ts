// After a restart nothing moves, and one click has the run go on as it did before.
import { World } from './world.ts'
import { expect, test } from 'vitest'

const CHECKED = { automatic: true, checks: ['check', 'check'] }

async function restarted(request, prepare) {
  const world = await World.started(2, request, prepare)
  await world.restart()
  const run = await world.tab()
  expect([world.turns, (await world.listed())[0].canResume]).toEqual([0, run.canResume])
  return { world, run }
}

test.each([
  ['in the middle of a turn', ['endless'], 'interrupted'],
  ['while an outage was waited out', ['outage'], 'error'],
])('an automatic run that was cut off %s is finished by one click', async (_, endings, reason) => {
  const { world, run } = await restarted(CHECKED, one =>
    Object.assign(one, { outageMs: 60_000 }).endings.push(...endings),
  )
  expect(run).toMatchObject({ reason, canResume: true, waysOn: expect.arrayContaining(['resume']) })
  await world.click('run.resume', { run: run.ref })
  expect([(await world.tab()).state, world.starts.map(({ slot }) => slot)]).toEqual(['done', ['0-0-0', '0-1-0']])
  expect(await world.click('run.resume', { run: run.ref })).toBe('run-changed')
})

test('a run that went by clicks still does once it is resumed', async () => {
  const { world, run } = await restarted({}, one => one.endings.push('endless'))
  await world.click('run.resume', { run: run.ref })
  expect(await world.tab()).toMatchObject({ state: 'waiting', reason: 'click', automatic: 'off' })
})

test.each(['blocked', 'stopped'])('a run that was %s before the restart is not offered for resuming', async ending => {
  const { run } = await restarted(CHECKED, one => one.endings.push(ending))
  expect(run).toMatchObject({ canResume: false, can: { continue: 0 } })
})

test('a run that was at a pause still says so, and offers the next phase and no resuming', async () => {
  const { run } = await restarted({ ...CHECKED, pauseAfter: [0] })
  expect(run).toMatchObject({ reason: 'pause', automatic: 'paused', canResume: false, can: { next: { position: 1 } } })
})
