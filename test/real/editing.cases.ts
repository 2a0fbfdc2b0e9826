// A run's plan changes on the way: in the tab, or in its file.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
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
async function startFromFile() {
  const gate = Promise.withResolvers()
  phaseSays(dsh, 1, gate.promise)
  const planner = await dsh.session()
  const file = join(planner.workspace.path, '计划.md')
  writeFileSync(file, PLAN)
  await planner.command('/great-plan 计划.md')
  const { review } = await dsh.api.get('dialog', { sessionId: planner.id })
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(), automatic: true })
  await firstRequestOf(1)
  return { planner, file, goOn: gate.resolve }
}

test('an edit in the tab reaches the next executor', async () => {
  const { planner } = await startPhased(dsh)
  const run = await runWith(planner, { state: 'waiting', position: 1 })
  await dsh.api.get('run.edit', await editOf(run, PLAN.replace('## Phase 2: Store', '## Phase 2: Login\n\nMINE')))
  await dsh.api.get('run.start', { slot: run.can.next })
  expect((await firstRequestOf(2)).text).toMatch(/Yours is 2\/3 "Login"[^]*MINE/)
  await runWith(planner, { state: 'waiting', position: 2 })
})

test('a file that is deleted stops nothing', async () => {
  const { planner, file, goOn } = await startFromFile()
  rmSync(file)
  goOn()
  await runWith(planner, { state: 'done' })
  expect(phasesRun(planner)).toEqual(['1', '2', '3'])
})

test('a file that cannot be read is named, and an open editor holds the run until it closes', async () => {
  const { planner, file, goOn } = await startFromFile()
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
