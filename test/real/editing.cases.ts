// A run's plan changes on the way: in the tab, or in its file.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { refusal } from '../dsh/choices.ts'
import {
  atRest,
  eachPhase,
  phasedPlan,
  phaseIn,
  phaseSays,
  phaseScript,
  runsOf,
  runWith,
  startPhased,
} from '../dsh/phases.ts'
import { MARKER_FILE, startsExecution } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { useDsh } from './host.ts'

const dsh = useDsh()
beforeEach(() => void dsh.model.on({}, phaseScript))

const PLAN = phasedPlan()
const withPage = words => `${PLAN}\n${words}\n`
const firstRequestOf = phase =>
  until(`phase ${phase}`, () =>
    dsh.model.received().find(request => phaseIn(request) === phase && startsExecution(request)),
  )
const heldFor = (planner, reason) =>
  until(`a hold for ${reason}`, () =>
    runsOf(planner).then(([run]) => run.state === 'waiting' && run.reason === reason && run),
  )
const phasesRun = planner => readFileSync(join(planner.workspace.path, MARKER_FILE), 'utf8').trim().split('\n')

async function editOf({ ref, edits }, text) {
  const { phases } = await dsh.api.get('run.editPreview', { run: ref, text })
  return { run: ref, version: edits.length, text, phases: phases.filter(({ started }) => !started) }
}

/** The first phase has begun, and waits to be let go on. */
async function startFromFile(request = {}, revised?) {
  const gate = Promise.withResolvers()
  phaseSays(dsh, 1, gate.promise)
  const planner = await dsh.session()
  const file = join(planner.workspace.path, '计划.md')
  writeFileSync(file, PLAN)
  await planner.command('/great-plan 计划.md')
  const { review } = await dsh.api.get('dialog', { sessionId: planner.id })
  const revision = revised && (await dsh.api.get('revision.use', { review, text: revised })).hash
  await dsh.api.get('execute', { review, revision, route: 'fresh', phases: eachPhase(), ...request })
  await firstRequestOf(1)
  return { planner, file, goOn: gate.resolve }
}

test('an edit is made once, is refused when it is out of date, and outlasts a restart', async () => {
  const { planner } = await startPhased(dsh, { checks: ['', 'true # store', ''] })
  const run = await runWith(planner, { state: 'waiting', position: 1 })
  const mine = await editOf(
    run,
    PLAN.replace('## Phase 2: Store', '## Phase 2: Login\n\nMINE\n\n## Phase 3: Store').replace('3: Page', '4: Page'),
  )
  const theirs = await editOf(run, withPage('THEIRS'))
  const late = await editOf({ ...run, edits: [{}] }, mine.text.replace('MINE', 'LATE'))
  expect(await dsh.api.ask('run.edit', await editOf(run, PLAN.replace('1: Parser', '1: Lexer')))).toMatchObject(
    refusal('started-phase-changed'),
  )
  await Promise.all([dsh.api.get('run.edit', mine), dsh.api.get('run.edit', mine)])
  expect(await dsh.api.ask('run.edit', theirs)).toMatchObject(refusal('plan-edited'))

  await dsh.stop()
  await dsh.start()
  await dsh.api.get('run.start', { slot: run.can.next })
  expect((await firstRequestOf(2)).text).toMatch(/Yours is 2\/4 "Login"[^]*MINE/)
  expect(await dsh.api.ask('run.edit', late)).toMatchObject(refusal('started-phase-changed'))
  const { phases } = await runWith(planner, { state: 'waiting', position: 2 })
  expect(phases.map(({ title, check, versions }) => [title, check, versions])).toEqual([
    ['Parser', null, [0]],
    ['Login', null, [1]],
    ['Store', 'true # store', []],
    ['Page', null, []],
  ])
  expect(await dsh.api.get('run.plan', { run: run.ref, version: 0 })).toEqual({ plan: PLAN })
  expect(await dsh.api.get('run.plan', { run: run.ref })).toMatchObject({ plan: mine.text })
})

test('a changed file holds an automatic run, through a restart, until the user follows it as they saw it', async () => {
  const { planner, file, goOn } = await startFromFile({ automatic: true })
  writeFileSync(file, withPage('FIRST-THOUGHT'))
  goOn()
  // The list wakes nothing and reads no file, so the run stopped by itself.
  await until('the list to call for the user', async () =>
    (await dsh.api.get('plans', {})).runs.some(({ ref, needsUser }) => ref.sessionId === planner.id && needsUser),
  )
  await dsh.stop()
  await dsh.start()
  const { ref } = await heldFor(planner, 'file')
  await dsh.api.get('run.automatic', { run: ref, on: true })
  const seen = await dsh.api.get('run.fileChange', { run: ref })
  writeFileSync(file, withPage('SECOND-THOUGHT\n\nVerify: `node --test`'))
  const follow = ({ digest }) => ({ run: ref, digest, follow: 'file' })
  expect(await dsh.api.ask('run.fileAnswer', follow(seen))).toMatchObject(refusal('plan-file-changed'))
  expect(phasesRun(planner)).toEqual(['1'])

  const change = await dsh.api.get('run.fileChange', { run: ref })
  expect(change.difference.remaining[1]).toMatchObject({ check: 'node --test', was: { check: '' } })
  await dsh.api.get('run.fileAnswer', follow(change))
  const { edits, phases } = await runWith(planner, { state: 'done' })
  expect((await firstRequestOf(3)).text).toContain('SECOND-THOUGHT')
  expect([edits[0].source, phases[2].lastCheck.outcome]).toEqual(['file', 'passed'])
})

test('a click is refused for a changed file, and once it is declined neither it nor its command comes up again', async () => {
  const { planner, file, goOn } = await startFromFile()
  goOn()
  const { ref, can } = await runWith(planner, { state: 'waiting', position: 1 })
  writeFileSync(file, withPage('Verify: `npm test unwanted`'))
  expect(await dsh.api.ask('run.start', { slot: can.next })).toMatchObject(refusal('plan-file-changed'))
  const { digest } = await dsh.api.get('run.fileChange', { run: ref })
  await dsh.api.get('run.fileAnswer', { run: ref, digest, follow: 'run' })
  await dsh.stop()
  await dsh.start()
  await dsh.api.get('run.automatic', { run: ref, on: true })
  expect(await runWith(planner, { state: 'done' })).toMatchObject({ edits: [], phases: [{}, {}, { check: null }] })
  expect((await firstRequestOf(3)).text).not.toContain('unwanted')
})

test.each([
  ['deleted', file => rmSync(file), undefined],
  [
    'ticked and saved on Windows',
    file => writeFileSync(file, `\uFEFF${PLAN.replace(/^## Phase.*/gm, '$& ✅').replaceAll('\n', '\r\n')}`),
    undefined,
  ],
  ['left as it was before the user revised the plan', () => {}, withPage('REVISED')],
])('a file that is %s stops nothing', async (_name, change, revised) => {
  const { planner, file, goOn } = await startFromFile({ automatic: true }, revised)
  change(file)
  goOn()
  await runWith(planner, { state: 'done' })
  expect(phasesRun(planner)).toEqual(['1', '2', '3'])
})

test('a file that cannot be read is named, and an open editor holds the run until it closes', async () => {
  const { planner, file, goOn } = await startFromFile({ automatic: true })
  writeFileSync(file, Buffer.from([0, 1, 2, 0]))
  goOn()
  const { ref } = await heldFor(planner, 'file')
  const { digest, obstacle } = await dsh.api.get('run.fileChange', { run: ref })
  expect(obstacle).toEqual({ code: 'file-not-text', detail: '计划.md' })
  await dsh.api.get('run.editing', { run: ref, editor: 'tab', open: true })
  await dsh.api.get('run.fileAnswer', { run: ref, digest, follow: 'run' })
  await atRest(planner)
  expect(await heldFor(planner, 'editing')).toMatchObject({ position: 1 })
  await dsh.api.get('run.editing', { run: ref, editor: 'tab', open: false })
  await runWith(planner, { state: 'done' })
})
