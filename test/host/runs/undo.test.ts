// Any phase can be undone or run again, and a run that has no checkpoints says why.
import { gate, Scripted, statesOf, write } from './scripted.ts'
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { refusal } from '../../dsh/choices.ts'
import { PLAN } from '../../dsh/script.ts'

const previewOf = (world, { ref }, position = 0) => world.get('run.undoPreview', { run: ref, position })
const spaceUsed = async world => (await world.get('checkpoints')).bytes

test("a run's checkpoints go when its record does", async () => {
  const world = await Scripted.booted()
  await previewOf(world, await world.inPhases())
  expect(await spaceUsed(world)).toBeGreaterThan(0)
  world.disk.sessions.delete('source')
  await world.restart()
  await expect.poll(() => spaceUsed(world), { timeout: 60_000 }).toBe(0)
})

test('undone phases wait again, also after a restart, and their reports reach no later one', async () => {
  const world = await Scripted.booted()
  const run = await world.inPhases({ automatic: true })
  expect(await previewOf(world, run, 1)).toMatchObject({ positions: [1, 2], obstacle: null, interrupted: false })
  expect([await world.undo(2), await world.undo(1)]).toEqual([undefined, undefined])
  expect(await world.tab()).toMatchObject({ automatic: 'off', can: { next: { position: 1, attempt: 1 } } })
  await world.restart()
  expect([statesOf(await world.tab()), world.marker()]).toEqual([['done', 'waiting', 'waiting'], '1\n'])

  await world.reinstate()
  expect([statesOf(await world.tab()), world.marker()]).toEqual([['done', 'done', 'waiting'], '1\n2\n'])
  await world.undo(1)
  await world.start((await world.tab()).can.next)
  expect(world.lastMessage().match(/Notes of phase \d/g)).toEqual(['Notes of phase 1'])
  expect(await world.tab()).toMatchObject({ state: 'waiting', position: 2, undo: { reinstate: null } })
  expect(world.marker()).toBe('1\n2\n')
})

test('any phase runs again, and so does the plan, with or without undoing first', async () => {
  const world = await Scripted.booted()
  const run = await world.inPhases({ automatic: true })
  const slot = run.undo.phases[1].redo
  const { shown } = await world.get('run.preview', { slot, undoFirst: true })
  const request = { slot, shown, undo: await world.consent(run.ref, 1) }
  const unknown = { provider: 'nobody', model: 'none' }
  expect(await world.click('run.start', { ...request, model: unknown })).toBe('model-unavailable')
  expect(world.marker()).toBe('1\n2\n3\n')
  const started = await world.get('run.start', request)
  expect(await world.do('run.start', request)).toMatchObject({ sessionId: started.sessionId })
  const redone = await world.tab()
  expect([redone.state, world.marker()]).toEqual(['done', '1\n2\n3\n'])

  await world.do('run.automatic', { run: run.ref, on: false })
  await world.start(redone.undo.phases[0].redo)
  expect(world.lastMessage()).not.toMatch(/Notes of phase [23]/)
  const waiting = await world.runWith({ state: 'waiting', position: 1 })
  expect([statesOf(waiting), world.marker()]).toEqual([['done', 'waiting', 'waiting'], '1\n2\n3\n1\n'])

  await world.start(waiting.can.runAgain, { undo: await world.consent(run.ref, 0) })
  expect(await world.tabs()).toMatchObject([{ state: 'waiting', position: 1 }, { state: 'ended' }])
  expect(world.marker()).toBe('1\n')
})

test('Run again undoes from its first phase on, and calls no phase done that this took back', async () => {
  const world = await Scripted.booted()
  const { ref, can } = await world.inPhases({ automatic: true })
  const request = { slot: can.runAgain, phases: [[1]] }
  const messageOf = ({ parts }) => parts.map(({ text }) => text).join('')
  const preview = await world.get('run.preview', { ...request, undoFirst: true, undoFrom: 1 })
  expect(messageOf(preview)).not.toBe(messageOf(await world.get('run.preview', request)))
  expect(preview.again.found.map(({ done = false }) => done)).toEqual([true, false, false])
  const undo = { ...(await world.consent(ref, 1)), position: 1 }
  await world.do('run.start', { ...request, shown: preview.shown, undo })
  expect([(await world.tab()).state, world.marker()]).toEqual(['done', '1\n2\n'])
})

test("it is refused while another run's executor is at work there, and a crash loses no checkpoint", async () => {
  const world = await Scripted.booted()
  const run = await world.inPhases()
  const review = await world.submit(PLAN, 'source-2')
  const held = gate()
  world.inPlace('source-2', write({ 'half.txt': 'half' }), held)
  await world.get('execute', { review, route: 'in-place' })
  await held.reached
  await world.rest()
  const { obstacle, digest } = await previewOf(world, run)
  expect(obstacle).toEqual({ code: 'executor-at-work', sessionId: 'source-2' })
  expect(await world.click('run.undo', { run: run.ref, position: 0, digest })).toBe(obstacle.code)

  await world.restart()
  const cutOff = await world.runWith({ state: 'failed' }, 'source-2')
  expect(await previewOf(world, cutOff)).toMatchObject({
    files: [{ path: 'half.txt', conflict: null }],
    interrupted: false,
    obstacle: null,
  })
  const request = { run: run.ref, position: 0, ...(await world.consent(run.ref, 0)) }
  expect(await world.get('run.undo', request)).toMatchObject({ deleted: 1 })
})

async function expectGap(world, reason) {
  const { ref, state, undo } = await world.tab()
  expect([state, world.marker(), undo.phases[0]]).toMatchObject(['waiting', '1\n', { undo: false, gap: { reason } }])
  expect(await world.ask('run.undoPreview', { run: ref, position: 0 })).toMatchObject(refusal('no-checkpoints'))
}

test('outside a repository, the run goes on and says why it has no undo', async () => {
  const world = await Scripted.booted()
  rmSync(world.project.at('.git'), { recursive: true })
  await world.inPhases()
  await expectGap(world, 'not-a-repository')
})

test('cleared or switched off, the run goes on and says why it has no undo', async () => {
  const world = await Scripted.booted()
  await world.inPhases()
  expect(await world.do('checkpoints.clear')).toEqual({ bytes: 0 })
  await expectGap(world, 'cleared')

  await world.get('settings.update', { checkpoints: false })
  rmSync(world.project.at('marker.txt'))
  await world.start((await world.tab()).can.runAgain)
  await expectGap(world, 'off')
  expect(await spaceUsed(world)).toBe(0)
})

test('a run at work is named beside a plan in its directory, and afterwards each run names the other', async () => {
  const world = await Scripted.booted()
  const [first, second, elsewhere, later] = ['source', 'source-2', 'source-3', 'source-4']
  const { home } = world.project
  world.host.add(elsewhere).location = () => ({ directory: home, project: home, workspaceId: null })
  for (const id of [first, second, elsewhere]) await world.submit(PLAN, id)
  const besideOf = async id => (await world.status(id)).beside
  const filesOf = ({ ref }) => world.get('run.files', { run: ref })
  function approve(id, ...steps) {
    world.inPlace(id, ...steps)
    world.host.load(id).answer(true)
  }
  expect(await besideOf(second)).toBeUndefined()

  const held = gate()
  approve(first, write({ 'first.txt': '1' }), held)
  await held.reached
  const { ref, title } = await world.runWith({ state: 'running' })
  expect(await besideOf(second)).toEqual([{ ref, title, sessionId: first }])
  expect([await besideOf(first), await besideOf(elsewhere)]).toEqual([undefined, undefined])

  approve(second, write({ 'marker.txt': '2' }))
  const other = await world.runWith({ state: 'done' }, second)
  held.open()
  const files = await filesOf(await world.runWith({ state: 'done' }))
  expect([...files.asPlanned, ...files.unplanned].map(({ path }) => path)).toEqual(['first.txt'])
  expect(files.byOthers).toMatchObject([{ path: 'marker.txt' }])
  expect(files.others).toMatchObject([{ ref: other.ref }])
  expect((await filesOf(other)).others).toMatchObject([{ ref }])
  expect(await besideOf(second)).toBeUndefined()

  await world.submit(PLAN, later)
  approve(later, write({ 'marker.txt': '3' }))
  expect((await filesOf(await world.runWith({ state: 'done' }, later))).others).toEqual([])
})
