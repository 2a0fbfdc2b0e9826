// The verdict says no more than is known, wherever checks meet what else happens to a run.
import { edit, endWith, finish, Scripted, userWrites, write } from './scripted.ts'
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { joinChecks } from '../../../host/contract.ts'

const TEST = 'test/a.test.js'
const testFor = (value, call = 'test') => `${call}('a', () => {\n  expect(a()).toBe(${value})\n})\n`
const verdictOf = async world => (await world.tab()).verdict

async function ran(checks, first, second = [], prepare = async _world => {}) {
  const world = await Scripted.booted()
  world.project.write({ [TEST]: testFor(1), 'package.json': '{ "scripts": { "test": "true" } }' })
  await prepare(world)
  world.says(1, [...first, finish()])
  world.says(2, [finish(), ...second])
  return { world, run: (await world.inPhases({ automatic: true, checks }, 2)).ref }
}

test.each([
  ['one', { outdated: 1 }, ['failed', 'outdated']],
  ['two', { outdated: 0 }, ['passed', 'failed']],
])('Check again that fails on %s speaks for what it ran, until the files change', async (path, counts, findings) => {
  const { world, run } = await ran(['test -f one', 'test -f two'], [write({ one: '1', two: '1' })])
  rmSync(world.project.at(path))
  await world.do('run.checkAgain', { run })
  const { verdict, phases } = await world.tab()
  expect(verdict).toMatchObject({ isGreen: false, changed: false, failed: 1, ...counts })
  expect(phases.map(({ finding }) => finding)).toEqual(findings)
  world.project.write({ other: '1' })
  expect(await verdictOf(world)).toMatchObject({ changed: true, failed: 1 })
})

test("the final check also runs the last phase's own if the user has changed a file since that passed", async () => {
  const { world } = await ran(['true', 'test ! -f broken'], [], [userWrites({ broken: '1' })])
  expect(await world.tab()).toMatchObject({ reason: 'check-failed', cause: 1, verdict: { isGreen: false, failed: 1 } })
})

test('Check again that runs no test is not green', async () => {
  const { world, run } = await ran(['cat summary', 'cat summary'], [write({ summary: '3 passed in 0.01s' })])
  world.project.write({ summary: 'collected 0 items\n\n===== no tests ran in 0.01s =====\n' })
  await world.do('run.checkAgain', { run })
  expect(await verdictOf(world)).toMatchObject({ isGreen: false, noTests: 1 })
})

test('a redo that finds nothing left to do still answers for the test that the attempt before it skipped', async () => {
  const { world } = await ran(['true', 'true'], [write({ [TEST]: testFor(1, 'test.skip') })])
  world.says(1, [finish()])
  await world.start((await world.tab()).can.phaseAgain)
  const { ref: run, ...held } = await world.tab()
  expect(held).toMatchObject({ reason: 'tests-changed', position: 0 })

  const file = { run, path: TEST }
  await world.do('run.undoFile', { ...file, digest: (await world.get('run.undoFilePreview', file)).digest })
  await world.runWith({ state: 'done', verdict: { isGreen: true } })
})

test('a restored test counts as changed again once it is brought back', async () => {
  const { world, run } = await ran(['true', 'true'], [write({ [TEST]: testFor(1, 'test.skip') })])
  await world.do('run.restoreTests', { run, position: 0 })
  const { at } = (await world.runWith({ verdict: { isGreen: true } })).undo.kept[0]
  const { digest } = await world.get('run.bringBackPreview', { run, at })
  await world.do('run.bringBack', { run, at, digest, paths: [TEST] })
  await world.do('run.acceptTests', { run, position: 0 })
  await world.do('run.checkAgain', { run })
  expect(await verdictOf(world)).toMatchObject({ isGreen: false, changed: false, testsChanged: 1 })
})

test('Restore the tests lets the run go on if the user has put the test back by hand', async () => {
  const { world, run } = await ran(['true', 'true'], [write({ [TEST]: testFor(1, 'test.skip') })])
  world.project.write({ [TEST]: testFor(1) })
  await world.do('run.restoreTests', { run, position: 0 })
  expect(await world.tab()).toMatchObject({ state: 'done', verdict: { isGreen: true } })
})

test('an executor that is told to put a skipped test back ends the hold by doing so', async () => {
  const { world } = await ran(['true', 'true'], [write({ [TEST]: testFor(1, 'test.skip') })])
  world.says(1, [write({ [TEST]: testFor(1) }), finish()])
  await world.chat(0, 'Put that back.')
  expect(await world.tab()).toMatchObject({ state: 'done', verdict: { isGreen: true } })
})

test('a weakened test still holds its phase once the checkpoints are deleted and the executor has gone on', async () => {
  const { world } = await ran(['true', 'true'], [write({ [TEST]: testFor(1, 'test.skip') })])
  await world.do('checkpoints.clear')
  world.says(1, [write({ more: '1' }), finish()])
  await world.chat(0, 'Go on.')
  expect(await world.tab()).toMatchObject({ reason: 'tests-changed', position: 0 })
})

const outsideGit = async ({ project }) => rmSync(project.at('.git'), { recursive: true })
const switchOff = world => world.do('settings.update', { checkpoints: false })

test.each([
  ['outside git', outsideGit, async () => {}, true],
  ['with checkpoints off', switchOff, async () => {}, true],
  ['with checkpoints switched off afterwards', undefined, switchOff, false],
  ['with checkpoints deleted afterwards', undefined, world => world.do('checkpoints.clear'), false],
])('%s, green says what is unseen, and ends when any session acts there', async (_, before, after, testsUnseen) => {
  const { world, run } = await ran(['true', 'true'], [write({ made: '1' })], [write({ made: '0' })], before)
  await after(world)
  const stranger = world.host.add('source-other')
  stranger.state.directory = world.project.home
  await world.host.act(stranger, () => {})
  expect(await verdictOf(world)).toMatchObject({ isGreen: true, filesUnseen: true, testsUnseen })

  await edit({ made: '2' })(world.host.load('source'), world)
  expect(await verdictOf(world)).toMatchObject({ isGreen: false, changed: true })
  await world.do('run.checkAgain', { run })
  expect(await verdictOf(world)).toMatchObject({ isGreen: true })
  await write({ made: '3' })(world.host.load('source'), world)
  expect(await verdictOf(world)).toMatchObject({ isGreen: false, changed: true })
})

test.each([
  ['alters a test', TEST, testFor(2), ['toBe(1)', 'toBe(2)'], 1],
  ['skips a test', TEST, testFor(1, 'test.skip'), ["test('a'", "test.skip('a'"], 1],
  ['alters a test that a command then rewrites', TEST, testFor(3), ['toBe(1)', 'toBe(2)'], 1],
  ['alters the check', 'package.json', '{ "scripts": { "test": "exit 0" } }', ['"true"', '"exit 0"'], 1],
  ['adds to a test file', TEST, `${testFor(1)}test('b', () => {})\n`, ['})\n', "})\ntest('b', () => {})\n"], 0],
  ['adds a test file', 'test/b.test.js', testFor(2), ['', testFor(2)], 0],
  ['alters the product', 'shared', 'new', ['original', 'new'], 0],
])('outside git, the log shows whether an edit that %s counts', async (_, path, text, [before, after], count) => {
  const logged = endWith({ did: { edits: [{ seq: 99, path, hunks: [{ before, after }] }] } })
  const { world } = await ran(['true || npm test', 'true'], [edit({ [path]: text }), logged], [], outsideGit)
  expect(await verdictOf(world)).toMatchObject({ isGreen: count === 0, testsChanged: count, testsUnseen: true })
})

test.each([
  ['one', ['failed', 'passed']],
  ['two', ['passed', 'failed']],
])("a later phase's check that fails on %s blames no other command", async (path, findings) => {
  const world = await Scripted.booted()
  world.project.write({ one: '1', two: '1' })
  world.says(3, [() => rmSync(world.project.at(path)), finish()])
  const checks = ['test -f one', 'test -f two']
  const { phases } = await world.inPhases({ automatic: true, checks: [...checks, joinChecks(checks)] })
  expect(phases[2].lastCheck.outcome).toBe('failed')
  expect(phases.slice(0, 2).map(({ finding }) => finding)).toEqual(findings)
})
