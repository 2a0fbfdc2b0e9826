// Where undo, edits, checks, goals and other plans meet, on the simulated host and in a real repository.
import { readFileSync } from 'node:fs'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { changesHandlers } from '../../host/api/changes.ts'
import { checkHandlers } from '../../host/api/checks.ts'
import { editHandlers } from '../../host/api/edits.ts'
import { runHandlers } from '../../host/api/runs.ts'
import { undoHandlers } from '../../host/api/undo.ts'
import { execute } from '../../host/approval/execute.ts'
import { latestSubject } from '../../host/session/subject.ts'
import { listRuns } from '../../host/runs/view/list.ts'
import { recover } from '../../host/runs/recovery.ts'
import { project } from './checkpoints/project.ts'
import { Disk, SimulatedHost } from './simulated-host.ts'

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true }))
afterEach(() => void vi.useRealTimers())

const PLAN = '# Plan\n\n## Phase 1: A\n\nDo a.\n\n## Phase 2: B\n\nDo b.\n\n## Phase 3: C\n\nDo c.\n'
const PHASED = { phases: [[0], [1], [2]], automatic: true }
const [USUAL, STRONGER] = ['executor', 'planner'].map(model => ({ provider: 'p', model }))

/** Each report comes after writing one more numbered file, unless `work` says otherwise. */
async function running(request, { plan = PLAN, checks = [], files = { 'README.md': 'Mine' }, work } = {}) {
  const { home, directory, write, at } = project(files)
  const disk = new Disk(home, directory)
  disk.checks.push(...checks)
  let host
  let reports = 0
  const callTool = (session, written) => host.act(session, () => write(written))
  async function boot() {
    host = new SimulatedHost(disk, async () => {})
    const tool = host.tools.get('finish_phase')
    const { run } = tool
    tool.run = async (report, session, signal) => {
      await callTool(session, work ?? { [`${++reports}.txt`]: 'New' })
      return run(report, session, signal)
    }
    await recover(host.services)
  }
  const ask = (endpoint, body) =>
    [runHandlers, checkHandlers, editHandlers, undoHandlers, changesHandlers]
      .map(handlers => handlers(host.services))
      .find(handlers => endpoint in handlers)
      [endpoint]({ run: ref, ...body })
  const shown = async () => (await ask('runs', { sessionId: 'source' })).runs[0]
  async function until(wanted) {
    await expect.poll(shown, { interval: 10, timeout: 20_000 }).toMatchObject(wanted)
    await host.atRest()
    return shown()
  }

  await boot()
  host.add('source').raiseReview(plan)
  const { review, seq } = latestSubject(host.load('source')).plan
  const ref = { sessionId: 'source', planSeq: seq, number: 0 }
  const choices = { route: 'fresh', options: {}, model: USUAL, note: '', language: 'en' }
  await execute(host.services, { review, ...choices, ...request })
  return {
    ask,
    shown,
    until,
    callTool,
    write,
    disk,
    read: path => readFileSync(at(path), 'utf8'),
    host: () => host,
    undo: async position =>
      ask('run.undo', { position, digest: (await ask('run.undoPreview', { position })).digest, overwrite: [] }),
    reinstate: async () => ask('run.reinstate', { digest: (await ask('run.reinstatePreview')).digest, overwrite: [] }),
    /** `meanwhile` happens while the plugin is not loaded. */
    async reload(meanwhile = () => {}) {
      await Promise.all([...host.sessions.values()].map(session => session.flush()))
      host.crashed = true
      vi.advanceTimersByTime(1000)
      meanwhile()
      vi.advanceTimersByTime(1000)
      await boot()
    },
  }
}

const statesOf = ({ phases }) => phases.map(({ state }) => state)
const pathsIn = ({ files }) => files.map(({ path }) => path)

test("phases that were undone go back to the run's model, after one that needed the stronger", async () => {
  const request = { ...PHASED, checks: ['', '', 'check'], strongerModel: STRONGER }
  const { ask, until, undo } = await running(request, { checks: [false, false, false] })
  expect((await until({ state: 'done' })).phases[2].model).toEqual(STRONGER)
  await undo(1)
  await ask('run.automatic', { on: true })
  expect((await until({ state: 'done' })).phases.map(({ model }) => model)).toEqual([USUAL, USUAL, USUAL])
})

test.each([
  ['its text', PLAN.replace('Do c.', 'Do d.'), '', ['done', 'done', 'waiting']],
  ['its check', PLAN, 'check', ['done', 'done', 'waiting']],
  ['only the title of the plan', PLAN.replace('# Plan', '# The plan'), '', ['done', 'done', 'done']],
])('an undone phase comes back as done only if it is the same, after an edit of %s', async (_, text, check, states) => {
  const { ask, shown, until, undo, reinstate, read } = await running(PHASED)
  await until({ state: 'done' })
  await undo(1)
  const [, second, third] = (await ask('run.editPreview', { text })).phases
  await ask('run.edit', { version: 0, text, phases: [second, { ...third, check }] })
  await reinstate()
  expect([statesOf(await shown()), read('3.txt')]).toEqual([states, 'New'])
})

test("a plan that runs in a phase's session has checkpoints of its own", async () => {
  const { ask, until, host, callTool } = await running(PHASED)
  const session = host().load((await until({ state: 'done' })).phases[2].sessionId)
  session.raiseReview('# Another plan')
  session.work = () => callTool(session, { 'other.txt': 'New' })
  session.answer(true)
  const runOf = async () => (await ask('runs', { sessionId: session.id })).runs[0]
  await expect.poll(runOf).toMatchObject({ title: 'Another plan', state: 'done' })
  const { gap, unplanned } = await ask('run.files', { run: (await runOf()).ref })
  expect([gap, pathsIn({ files: unplanned })]).toEqual([null, ['other.txt']])
})

test('what an undone executor goes on to change is listed apart once the undo is undone', async () => {
  const { ask, until, host, undo, reinstate } = await running(PHASED)
  const { sessionId } = (await until({ state: 'done' })).phases[2]
  await undo(2)
  await host().load(sessionId).chat('One more.', { status: 'done', notes: '' })
  await until({ undo: { reinstate: { position: 2 } } })
  await reinstate()
  const changes = (await ask('run.files')).phases[2]
  expect([pathsIn(changes), pathsIn({ files: changes.later })]).toEqual([['3.txt'], ['4.txt']])
})

test('a turn that passed while the plugin was not loaded leaves a gap in its phase, and a restart alone does not', async () => {
  const { ask, until, reload, disk } = await running(PHASED)
  const { sessionId } = (await until({ state: 'done' })).phases[1]
  const gaps = async () => (await ask('run.files')).phases.map(({ gap }) => gap?.reason)
  await reload()
  expect(await gaps()).toEqual([undefined, undefined, undefined])

  await reload(() => {
    const { log } = disk.sessions.get(sessionId)
    for (const entry of [{ type: 'step' }, { type: 'step' }, { type: 'turn-end', reason: 'completed' }])
      log.push({ ...entry, seq: log.length, time: Date.now() })
  })
  await expect(ask('run.undoPreview', { position: 0 })).rejects.toMatchObject({ failure: { code: 'no-checkpoints' } })
  expect(await gaps()).toEqual([undefined, 'not-taken', undefined])
})

test('a name that fits a changed file in an ignored folder is not "not changed"', async () => {
  const plan = '# Plan\n\nRebuild `bundle.js`, and edit `main.js`.\n'
  const files = { '.gitignore': 'dist/\n', 'src/main.js': 'Old' }
  const { ask, until } = await running({ checks: ['check'] }, { plan, files, work: { 'dist/js/bundle.js': 'New' } })
  await until({ state: 'done' })
  expect(await ask('run.files')).toMatchObject({ unseen: ['bundle.js'], unchanged: ['main.js'] })
})

test('a file that an undo left alone is named, and never "not changed", until that undo is undone', async () => {
  const plan = PLAN.replace('Do b.', 'Edit `README.md` and `other.md`.')
  const { ask, shown, until, undo, reinstate, reload, write, read, callTool, host } = await running(PHASED, { plan })
  const session = host().load((await until({ state: 'done' })).phases[1].sessionId)
  session.work = () => callTool(session, { 'README.md': 'Mine. Theirs.' })
  await session.chat('One more.')
  await until({ state: 'done' })
  write({ 'README.md': 'Mine. Theirs. More.' })
  const leftAlone = { leftAlone: ['README.md'], unchanged: ['other.md'], asPlanned: [] }

  await undo(1)
  expect(await ask('run.files')).toMatchObject(leftAlone)
  await reinstate()
  expect(await ask('run.files')).not.toHaveProperty('leftAlone')

  await undo(1)
  await ask('run.start', { slot: (await shown()).can.next })
  await until({ phases: [{}, { state: 'done' }, {}] })
  expect(await ask('run.files')).toMatchObject(leftAlone)
  await undo(0)
  await reload()
  expect(await ask('run.files')).toMatchObject(leftAlone)
  expect(read('README.md')).toBe('Mine. Theirs. More.')
})

test('a resumed run counts the phases as its plan does', async () => {
  const plan = `${PLAN.replace('Do a.', '- [x] Do a.')}\n## Phase 4: D\n\nDo d.\n\n## Phase 5: E\n\nDo e.\n`
  const { until, host } = await running({ phases: [[1, 2], [4]], automatic: false }, { plan })
  await until({ state: 'waiting', skipped: ['A', 'D'], doneBefore: [0] })
  expect(listRuns(host().services.runs.list(), () => ({}))).toMatchObject([
    { total: '5', done: 1, count: 2, inPlan: { done: 3, leftOut: 1, count: 5 } },
  ])
})

test.each([
  ['ended', ({ ask }) => ask('run.end')],
  ['undone', ({ undo }) => undo(0)],
  ['redone', ({ ask }, can) => ask('run.start', { slot: can.phaseAgain })],
  ['run again', ({ ask }, can) => ask('run.start', { slot: can.runAgain })],
])('an unfinished plain run that is %s loses its paused goal, which is not called complete', async (_, act) => {
  const run = await running({ checks: ['check'] }, { checks: Array(6).fill(false) })
  const { phases, can } = await run.until({ phases: [{ reason: 'check-failed' }] })
  const { state } = run.host().load(phases[0].sessionId)
  expect(state.goal).toContain('Do a.')
  await act(run, can)
  await expect.poll(() => state.goal).toBeNull()
  await run.until({ state: expect.not.stringMatching('running') })
})

test('Run check offers the checks of all the phases that share a session', async () => {
  const plan = PLAN.replace('Do a.', 'Check: `make lint`').replace('Do b.', 'Check: `make test`')
  const { ask, until } = await running({ phases: [[0, 1], [2]] }, { plan })
  await until({ state: 'waiting' })
  expect(await ask('run.checkOffer', { position: 0 })).toEqual({ command: 'make lint\n---\nmake test' })
})

test('a redo that is refused leaves the check as it was', async () => {
  const { ask, until, shown } = await running({ checks: ['check'] }, { checks: [false, false, false] })
  const { can } = await until({ phases: [{ reason: 'check-failed' }] })
  const request = { slot: can.phaseAgain, check: '', model: { provider: 'p', model: 'gone' } }
  await expect(ask('run.start', request)).rejects.toMatchObject({ failure: { code: 'model-unavailable' } })
  expect(await shown()).toMatchObject({ phases: [{ check: 'check' }], can: { phaseAgain: can.phaseAgain } })
})
