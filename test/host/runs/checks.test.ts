// A phase is done only when its check has passed.
import { endWith, finish, Scripted, write } from './scripted.ts'
import { modelNamed } from './world.ts'
import { existsSync, globSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { phasedPlan } from '../../dsh/phases.ts'
import { PLAN } from '../../dsh/script.ts'

const NEEDS_MENDING = 'echo ran >> checks.log; test -f mended || { echo "没有 {{mended}}" >&2; exit 3; }'
const DONE_THRICE = [finish(), finish(), finish()]
const MEND = [write({ mended: '' }), finish()]

async function checked(check, turns, request = {}) {
  const world = await Scripted.booted()
  world.says(1, ...turns)
  const run = await world.inPhases({ automatic: true, checks: [check, ''], ...request }, 2)
  return { world, run, first: world.host.load(world.starts[0].sessionId) }
}

test('it waits for the user after its third failure, and Continue gives three more tries', async () => {
  const turns = [
    [...DONE_THRICE, finish()],
    [finish(), finish(), ...MEND],
  ]
  const { world, run, first } = await checked(NEEDS_MENDING, turns)
  expect(run.phases[0]).toMatchObject({
    state: 'needs-you',
    reason: 'check-failed',
    report: null,
    lastCheck: { outcome: 'failed', exitCode: 3, output: '没有 {{mended}}' },
  })
  expect([world.read('checks.log'), world.starts.length, run.can.next]).toEqual(['ran\n'.repeat(3), 1, null])

  const before = first.heard.length
  await world.do('run.continue', { run: run.ref, position: 0 })
  expect((await world.tab()).state).toBe('done')
  expect(first.heard[before]).toContain('没有 {{mended}}')
  expect(first.entries().filter(({ type }) => type === 'message')).toHaveLength(1)
})

test('one that has used up its tries does not keep the run from waiting out an outage after Continue', async () => {
  const outage = endWith({ reason: 'error', outage: { retryAfterMs: 900_000 } })
  const { world, run } = await checked('false', [DONE_THRICE, [outage]])
  expect(run.state).toBe('needs-you')
  await world.do('run.continue', { run: run.ref, position: 0 })
  expect(await world.tab()).toMatchObject({ state: 'retrying', retryAt: expect.any(Number) })
})

test('one that the user mends and runs lets the report count', async () => {
  const { world, run } = await checked('npm-tset', [[finish(), finish(), finish('done', 'HELD-NOTES')]])
  expect(run.phases[0]).toMatchObject({ state: 'needs-you', lastCheck: { outcome: 'missing', exitCode: 127 } })
  const request = { run: run.ref, position: 0 }
  expect(await world.ask('run.check', { ...request, command: ' \r\n' })).toEqual({
    ok: false,
    failure: { code: 'check-empty' },
  })
  await world.do('run.check', { ...request, command: 'true\r\ntrue\r\n' })
  const { phases } = await world.runWith({ state: 'done' })
  expect(phases[0]).toMatchObject({ check: 'true\ntrue', marked: false, lastCheck: { outcome: 'passed' } })
  expect(world.lastMessage()).toContain('HELD-NOTES')
})

test('it is overridden by Mark done, which starts nothing', async () => {
  const { world, run } = await checked('false', [DONE_THRICE])
  await world.do('run.markDone', { slot: run.can.markDone })
  expect(await world.tab()).toMatchObject({
    state: 'waiting',
    reason: 'marked',
    phases: [{ state: 'done', marked: true, lastCheck: { outcome: 'failed' } }, {}],
  })
})

test('one that keeps failing gets one attempt on the stronger model, and the next phase the usual one', async () => {
  const { world, run } = await checked(NEEDS_MENDING, [DONE_THRICE, MEND], { strongerModel: modelNamed('stronger') })
  expect([run.state, run.phases[0].earlier.length]).toEqual(['done', 1])
  expect(world.starts.map(({ model }) => model)).toEqual(['executor', 'stronger', 'executor'])
  expect(world.host.load(run.phases[0].sessionId).heard[0]).toMatch(/exit code 3[^]*没有 \{\{mended\}\}/)
})

test('one that a crash cuts off counts as not checked, whatever it goes on to do', async () => {
  const world = await Scripted.booted()
  const review = await world.submit(phasedPlan(2))
  const check = 'touch begun; until test -f go; do sleep 0.05; done; touch passed'
  await world.get('execute', { review, route: 'fresh', phases: [[0], [1]], automatic: true, checks: [check, ''] })
  const made = name => expect.poll(() => world.read(name), { timeout: 60_000 }).toBe('')
  await made('begun')
  world.close()
  world.project.write({ go: '' })
  await made('passed')
  await world.restart()
  const { ref, phases } = await world.runWith({ state: 'failed' })
  expect(phases[0]).toMatchObject({ reason: 'interrupted', report: null, lastCheck: { outcome: 'stopped' } })
  await world.do('run.continue', { run: ref, position: 0 })
  expect((await world.runWith({ state: 'waiting' })).phases[0].lastCheck.outcome).toBe('passed')
})

test('it gates a run without phases too', async () => {
  const world = await Scripted.booted()
  world.says(1, [finish(), ...MEND])
  await world.do('execute', { review: await world.submit(PLAN), route: 'fresh', checks: [NEEDS_MENDING] })
  expect(await world.tab()).toMatchObject({
    state: 'done',
    phased: false,
    phases: [{ lastCheck: { outcome: 'passed' } }],
  })
  expect(world.read('checks.log')).toBe('ran\nran\n')
})

test('a report counts though its closing message fails', async () => {
  const { world, run } = await checked('true', [[finish(), endWith({ reason: 'error', error: 'LOST' })]])
  expect([run.state, world.starts.map(({ slot }) => slot)]).toEqual(['done', ['0-0-0', '0-1-0']])
})

test('the log of each try is kept until the run goes, and is never asked for by a path', async () => {
  const { world, run } = await checked('echo "try $(ls | grep -c mended)"; test -f mended', [[finish(), ...MEND]])
  const logs = () => globSync(`${world.project.home}/great-plan/check-logs/*/*`).toSorted()
  await world.restart()
  // The third is that of the final check.
  expect(logs().map(path => readFileSync(path, 'utf8'))).toEqual(['try 0\n', 'try 1\n', 'try 1\n'])
  const { id, path } = run.phases[0].lastCheck.log
  expect(await world.get('run.checkLog', { run: run.ref, id })).toEqual({ text: 'try 1\n' })
  for (const other of [path, `../${id}`])
    expect(await world.click('run.checkLog', { run: run.ref, id: other })).toBe('bad-request')

  await world.host.services.engine.discard(run.ref)
  await expect.poll(logs).toEqual([])
  expect(await world.click('run.checkLog', { run: run.ref, id })).toBe('check-log-gone')
})

test('logs that a crash left after their run are removed at the next start', async () => {
  const { world, run } = await checked('echo fine', [[finish()]])
  const { path } = run.phases[0].lastCheck.log
  expect(existsSync(path)).toBe(true)
  world.close()
  world.disk.runs.clear()
  await world.restart()
  expect(existsSync(path)).toBe(false)
})
