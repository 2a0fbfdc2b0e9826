// What the user writes while a run waits is listed as theirs, however the wait ends.
import { finish, Scripted, write } from './scripted.ts'
import { expect, test } from 'vitest'

const TEST = 'test/a.test.js'
const testOf = call => ({ [TEST]: `${call}('a', () => {\n  expect(a()).toBe(1)\n})\n` })
const HELD = [write(testOf('test.skip')), finish()]
const BLOCKED = [write({ own: '1' }), finish('blocked')]
const DONE = [write({ own: '1' }), finish()]

const ask = endpoint => (world, run, position) => world.do(endpoint, { run, position })
const markDone = async world => world.do('run.markDone', { slot: (await world.tab()).can.markDone })
const redo = async world => world.start((await world.tab()).can.phaseAgain)
const end = (world, run) => world.do('run.end', { run })

async function othersIn(world, run, position) {
  const { byOthers, phases } = await world.get('run.files', { run })
  return [byOthers, phases[position].byOthers].map((files = []) => files.map(({ path }) => path))
}

test.each([
  ['Accept', 0, HELD, ask('run.acceptTests')],
  ['Accept', 1, HELD, ask('run.acceptTests')],
  ['Restore the tests', 1, HELD, ask('run.restoreTests')],
  ['Mark as done', 1, BLOCKED, markDone],
  ['Redo', 0, BLOCKED, redo],
  ['End run', 0, BLOCKED, end],
])('a file is listed before and after %s at position %d', async (_, position, steps, decide) => {
  const world = await Scripted.booted()
  world.project.write(testOf('test'))
  world.says(position + 1, steps)
  const { ref: run, state } = await world.inPhases({ automatic: true }, 2)
  expect(state).toBe(steps === HELD ? 'needs-you' : 'blocked')
  world.project.write({ mine: '1' })
  expect(await othersIn(world, run, position)).toEqual([['mine'], ['mine']])
  await decide(world, run, position)
  expect(await othersIn(world, run, position)).toEqual([['mine'], ['mine']])
})

test('a file from between two phases is listed, and neither undone work nor a file from after the run is', async () => {
  const world = await Scripted.booted()
  world.says(1, DONE)
  const { ref: run, can } = await world.inPhases({}, 2)
  world.project.write({ mine: '1' })
  await world.start(can.next)
  world.project.write({ afterwards: '1' })
  expect(await othersIn(world, run, 0)).toEqual([['mine'], ['mine']])
  const undo = { run, position: 1 }
  await world.do('run.undo', { ...undo, digest: (await world.get('run.undoPreview', undo)).digest })
  expect((await othersIn(world, run, 0)).flat()).not.toContain('marker.txt')
})
