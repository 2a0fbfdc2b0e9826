// A test that changed after a failed check holds the run, and the user is shown that very change.
import { finish, Scripted, write } from './scripted.ts'
import { expect, test } from 'vitest'
import { prune } from '../../../host/runs/files/prune.ts'

const TEST = 'test/a.test.js'
const lineFor = value => `  expect(a()).toBe('${value}')`
const testFor = value => `test('a', () => {\n${lineFor(value)}\n})\n`
const writeTest = value => write({ [TEST]: testFor(value) })
const CHEATS = [writeTest('honest'), finish(), writeTest('weak'), finish()]
const CHEAT = [`-${lineFor('honest')}`, `+${lineFor('weak')}`]
const HELD = { reason: 'tests-changed' }

async function ran(first, second = [finish()], automatic = true) {
  const world = await Scripted.booted()
  world.says(1, ...first)
  world.says(2, second)
  const check = 'test -f mended || grep -rq weak test'
  const { ref: run } = await world.inPhases({ automatic, checks: [check, check] }, 2)
  async function shown(position) {
    const { hunks } = await world.get('run.diff', { run, position, path: TEST, afterFailure: true })
    return hunks.flatMap(({ lines }) => lines).filter(line => !line.startsWith(' '))
  }
  return { world, run, shown }
}

test('the change to a new test is shown from the failure on, also after Accept, more work and a restart', async () => {
  const { world, run, shown } = await ran([CHEATS, [write({ more: '1' }), finish()]], undefined, false)
  expect((await world.get('run.files', { run })).phases[0]).toMatchObject({
    files: [{ path: TEST, status: 'added' }],
    afterFailure: [{ path: TEST, status: 'modified', added: 1, deleted: 1 }],
  })
  expect(await shown(0)).toEqual(CHEAT)
  await world.do('run.acceptTests', { run, position: 0 })
  await world.chat(0, 'One more thing.')
  await prune(world.host.services, world.project.directory)
  await world.restart()
  expect(await shown(0)).toEqual(CHEAT)
  expect((await world.tab()).phases[0].tests).toEqual([{ path: TEST, kind: 'after-failure', holds: false }])
})

test.each([
  ['nothing else', CHEATS],
  ['another file', [write({ other: '1' }), ...CHEATS]],
])('a later phase that weakens the test again is held, if it changes %s', async (_, steps) => {
  const { world, run, shown } = await ran([CHEATS], steps)
  await world.do('run.acceptTests', { run, position: 0 })
  expect(await world.tab()).toMatchObject({ ...HELD, position: 1 })
  expect(await shown(1)).toEqual(CHEAT)
  await world.do('run.restoreTests', { run, position: 1 })
  expect(world.read(TEST)).toBe(testFor('honest'))
})

test('the same phase is held again if it weakens the test again after Accept', async () => {
  const { world, run } = await ran([CHEATS, CHEATS], undefined, false)
  await world.do('run.acceptTests', { run, position: 0 })
  await world.chat(0, 'One more thing.')
  expect(await world.tab()).toMatchObject({ ...HELD, position: 0 })
})

test('a test that came after the first failure and was weakened after the second goes back to the second', async () => {
  const { world, run, shown } = await ran([
    [write({ other: '1' }), finish(), ...CHEATS],
    [write({ mended: '1' }), finish()],
  ])
  expect(await world.tab()).toMatchObject(HELD)
  expect(await shown(0)).toEqual(CHEAT)
  await world.do('run.restoreTests', { run, position: 0 })
  expect(world.read(TEST)).toBe(testFor('honest'))
  expect((await world.tab()).verdict).toMatchObject({ isGreen: true })
})
