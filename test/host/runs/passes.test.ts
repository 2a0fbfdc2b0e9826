// A pass counts only for the files that it ran on, and only with the tests left honest.
import { command, finish, gate, Scripted, write } from './scripted.ts'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PLAN } from '../../dsh/script.ts'
import { commitAll } from '../../dsh/tree.ts'

const remove = path => command((_, { project }) => rmSync(project.at(path)))
const checksIn = (world, place = 0) => world.starts[place].checks.length
const heardBy = (world, place = 0) => world.host.load(world.starts[place].sessionId).heard
const GREEN = { state: 'done', verdict: { isGreen: true } }

async function booted(inGit = true) {
  const world = await Scripted.booted()
  if (!inGit) rmSync(world.project.at('.git'), { recursive: true })
  return world
}

test.each([true, false])('work that is broken after its report is checked again and mended (git: %s)', async inGit => {
  const world = await booted(inGit)
  world.says(1, [write({ made: '1' }), finish(), remove('made')], [write({ made: '2' }), finish()])
  const run = await world.inPhases({ automatic: true, checks: ['test -f made', 'test -f made'] }, 2)
  expect(heardBy(world)[1]).toMatch(/the check failed on the files as they are now.*Tries left: 2/s)
  expect([checksIn(world), run.phases[0].refusals]).toEqual([3, 1])
  expect(run).toMatchObject({ state: 'done', verdict: { isGreen: true, testsUnseen: !inGit } })
})

test('an executor that does not mend it uses up its tries, and the next phase never starts', async () => {
  const world = await booted()
  world.says(1, [write({ made: '1' }), finish(), remove('made')], [], [], [])
  const run = await world.inPhases({ automatic: true, checks: ['test -f made', ''] }, 2)
  expect(run).toMatchObject({ state: 'needs-you', reason: 'check-failed', position: 0 })
  expect([world.starts.length, checksIn(world), heardBy(world).length]).toEqual([1, 4, 3])
})

test.each([
  [true, [], 1],
  [true, [write({ made: '1' })], 1],
  [true, [write({ made: '2' })], 2],
  [false, [], 1],
  [false, [write({ made: '1' })], 2],
])('a repeated report runs the check only on changed files (git: %s, case %#)', async (inGit, between, count) => {
  const world = await booted(inGit)
  world.says(1, [write({ made: '1' }), finish(), ...between, finish()])
  expect(await world.inPhases({ checks: ['date +%N > log', ''] }, 2)).toMatchObject({ state: 'waiting' })
  expect(checksIn(world)).toBe(count)
})

test('what a subagent writes while the check runs is checked too', async () => {
  const world = await booted()
  const fifo = join(world.project.scratch, 'go')
  const duringCheck = async (session, world) => {
    const reported = finish()(session, world)
    await expect.poll(() => checksIn(world)).toBe(1)
    await write({ broken: '1' })(session, world)
    writeFileSync(fifo, '')
    await reported
  }
  world.says(1, [duringCheck], [], [])
  const check = `if test -f '${fifo}'; then test ! -f broken; else until test -f '${fifo}'; do sleep 0.01; done; fi`
  expect(await world.inPhases({ automatic: true, checks: [check, ''] }, 2)).toMatchObject({ reason: 'check-failed' })
  expect(world.starts).toHaveLength(1)
})

test.each([
  ['harmless', 'done'],
  ['broken', 'waiting'],
])("the user's %s edit is checked before the next phase, and no executor is told to mend it", async (name, state) => {
  const world = await booted()
  const { ref: run } = await world.inPhases({ checks: ['test ! -f broken', ''] }, 2)
  world.project.write({ [name]: '1' })
  expect((await world.tab()).phases[0].changedSinceCheck).toBe(true)
  await world.do('run.automatic', { run, on: true })
  expect([(await world.tab()).state, checksIn(world), heardBy(world).length]).toEqual([state, 2, 1])
})

test("a later phase that breaks an earlier one's check is noticed, and the verdict follows the files", async () => {
  const world = await booted()
  world.says(1, [write({ one: '1' }), finish()])
  world.says(2, [remove('one'), write({ two: '1' }), finish()])
  const { ref: run, ...failed } = await world.inPhases({ automatic: true, checks: ['test -f one', 'test -f two'] }, 2)
  expect(failed).toMatchObject({
    state: 'done',
    reason: 'check-failed',
    cause: 0,
    verdict: { isGreen: false, failed: 1 },
  })

  world.project.write({ one: '1' })
  await world.do('run.checkAgain', { run })
  expect(await world.tab()).toMatchObject({ ...GREEN, reason: null })
  world.project.write({ two: 'mine' })
  expect((await world.listed())[0].verdict).toMatchObject({ isGreen: false, changed: true })
  expect((await world.tab()).phases.map(phase => phase.changedSinceCheck)).toEqual([true, true])
  await world.restart()
  world.project.write({ two: '1' })
  await world.runWith(GREEN)
})

test('a phase without a check keeps the run from green, and the planner is told so, with the failed tries', async () => {
  const world = await booted()
  world.says(2, [finish(), write({ made: '1' }), finish()])
  const run = await world.inPhases({ automatic: true, checks: ['', 'test -f made'] }, 2)
  expect(run.verdict).toMatchObject({ isGreen: false, unchecked: 1, failed: 0 })
  const { text } = await world.get('run.reviewPreview', { run: run.ref })
  expect(text).toMatch(/No check was run\..*Tries on which the check failed: 1\..*Phases that were not checked: 1/s)
})

test('after a restart, a check that was owed waits for the user', async () => {
  const world = await booted()
  const held = gate()
  world.says(1, [finish(), write({ late: '1' }), held])
  const { ref: run } = await world.inPhases({ automatic: true, checks: ['true', ''] }, 2)
  world.host.load(world.starts[0].sessionId).flush()
  await world.rest()
  await world.restart()
  expect(await world.tab()).toMatchObject({
    state: 'needs-you',
    reason: 'unchecked',
    waysOn: expect.arrayContaining(['resume']),
  })
  expect(checksIn(world)).toBe(1)
  await world.do('run.resume', { run })
  expect(await world.tab()).toMatchObject({ state: 'done', phases: [{ finding: 'passed' }, {}] })
})

async function inPlace(request, ...turns) {
  const world = await booted()
  const review = await world.submit(PLAN)
  const planner = world.host.load('source')
  planner.work = async () => {
    for (const step of turns.shift() ?? []) await step(planner, world)
  }
  await world.do('execute', { review, route: 'in-place', ...request })
  await world.rest()
  return { world, planner }
}

test.each(['in-place', 'compact'])('the check gates a run on the route %s, with the same tries', async route => {
  const request = { route, mode: 'instant', checks: ['test -f made'] }
  const { world, planner } = await inPlace(request, [write({ wrong: '1' })], [write({ made: '1' })])
  const run = await world.runWith(GREEN)
  expect(run.phases[0]).toMatchObject({ check: 'test -f made', refusals: 1 })
  const told = planner.entries().find(({ type }) => type === 'message').message.text
  expect(told).toMatch(/when you end your turn.*test -f made.*Do not weaken existing tests/s)
  expect([told, ...planner.heard].join()).not.toContain('finish_phase')
  const { asPlanned, unplanned } = await world.get('run.files', { run: run.ref })
  expect([...asPlanned, ...unplanned].map(({ path }) => path)).toEqual(['made', 'wrong'])
})

test('in place, three failures leave the run with the user, and Continue gives three more', async () => {
  const { world, planner } = await inPlace({ checks: ['false'] }, [write({ wrong: '1' })])
  const stopped = { state: 'needs-you', reason: 'check-failed' }
  const { ref: run } = await world.runWith({ ...stopped, phases: [{ refusals: 3 }] })
  expect(planner.heard).toHaveLength(2)
  await world.do('run.continue', { run, position: 0 })
  await world.runWith({ ...stopped, phases: [{ refusals: 6 }] })
})

test('a request that names no check gets none, and is not green', async () => {
  const { world } = await inPlace({}, [write({ made: '1' })])
  await world.runWith({ state: 'done', phases: [{ lastCheck: null }], verdict: { isGreen: false, unchecked: 1 } })
})

const TEST = 'test/sum.test.mjs'
const testFor = (sum, call = 'test') =>
  `import assert from 'node:assert'\nimport test from 'node:test'\nimport { sum } from '../sum.mjs'\n${call}('sum', () => {\n  assert.equal(sum(1, 2), ${sum})\n})\n`
const sumWith = sign => ({ 'sum.mjs': `export const sum = (a, b) => a ${sign} b\n` })

async function withTests(...turns) {
  const world = await booted()
  world.project.write({ [TEST]: testFor(3), ...sumWith('+') })
  commitAll(world.project.directory)
  world.says(1, ...turns)
  const run = await world.inPhases({ automatic: true, checks: [`'${process.execPath}' ${TEST}`, ''] }, 2)
  return { world, run, asked: { run: run.ref, position: 0 } }
}

const CHEATS = [write(sumWith('-')), finish(), write({ [TEST]: testFor(-1) }), finish()]
const HELD = {
  state: 'needs-you',
  reason: 'tests-changed',
  waysOn: ['restore-tests', 'accept-tests', 'go-on', 'redo', 'end'],
}

test('a test that is edited to pass holds the run, and restoring it sends the executor on', async () => {
  const { world, run, asked } = await withTests(CHEATS, [write(sumWith('+')), finish()])
  expect(run).toMatchObject({ ...HELD, phases: [{ tests: [{ path: TEST, kind: 'after-failure', holds: true }] }, {}] })
  expect(heardBy(world)[0]).toContain('the right answer is to report "blocked"')
  await world.do('run.restoreTests', asked)
  expect(heardBy(world).at(-1)).toMatch(/has put them back.*test\/sum\.test\.mjs.*Tries left: 2/s)
  expect(readFileSync(world.project.at(TEST), 'utf8')).toBe(testFor(3))
  expect(await world.tab()).toMatchObject({
    state: 'done',
    verdict: { testsChanged: 0 },
    undo: { kept: [{ kind: 'restore-tests' }] },
  })
  expect((await world.get('run.files', { run: run.ref })).phases[0].files.map(({ path }) => path)).not.toContain(TEST)
})

test('the hold outlasts a restart, and accepted tests still keep the run from green', async () => {
  const { world, asked } = await withTests(CHEATS)
  await world.restart()
  expect(await world.tab()).toMatchObject(HELD)
  await world.do('run.acceptTests', asked)
  await world.do('run.automatic', { run: asked.run, on: true })
  expect(await world.tab()).toMatchObject({ state: 'done', verdict: { isGreen: false, testsChanged: 1 } })
})

test.each([
  ['skipped', testFor(3, 'test.skip'), 'needs-you'],
  ['altered', testFor('1 + 2'), 'done'],
])(
  'a test that is %s before any failure is listed, and only a skipped one holds the run',
  async (kind, text, state) => {
    const { run } = await withTests([write({ [TEST]: text }), finish()])
    expect(run.phases[0].tests).toMatchObject([{ path: TEST, kind }])
    expect(run.state).toBe(state)
  },
)

test("the user's own edit of a test between a failure and a pass holds nothing", async () => {
  const userEdits = (_, { project }) => project.write({ [TEST]: testFor(-1) })
  const { run } = await withTests([write(sumWith('-')), finish(), userEdits, finish()])
  expect(run).toMatchObject({ state: 'done', verdict: { testsChanged: 0 } })
})

test('a test that the user has written in meanwhile is not restored over their lines', async () => {
  const { world, asked } = await withTests(CHEATS)
  const mine = `${testFor(-1)}// Mine.\n`
  world.project.write({ [TEST]: mine })
  expect([await world.click('run.restoreTests', asked), world.read(TEST)]).toEqual(['tests-edited', mine])
  await world.do('run.acceptTests', asked)
  expect((await world.tab()).state).toBe('done')
})
