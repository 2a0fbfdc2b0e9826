// Undo, commits, restored tests and restarts keep their promises where they meet.
import { FILE, startFromFile } from './plan-file.ts'
import { finish, Scripted, userWrites, write } from './scripted.ts'
import { expect, test } from 'vitest'
import { prune } from '../../../host/runs/files/prune.ts'
import { phasedPlan } from '../../dsh/phases.ts'
import { PLAN } from '../../dsh/script.ts'
import { commitAll, git, gitStatusOf, logOf, setIdentity } from '../../dsh/tree.ts'

const TEST = 'test/a.test.js'
const testFor = (value, call = 'test') => `${call}('a', () => expect(a()).toBe(${value}))\n`
const CHEATS = [write({ first: '1' }), finish(), write({ [TEST]: testFor(2) }), finish()]
const CHECK = `test -f mended || grep -q 2 ${TEST}`

async function booted() {
  const world = await Scripted.booted()
  world.project.write({ [TEST]: testFor(1) })
  commitAll(world.project.directory)
  setIdentity(world.project.directory)
  return world
}

async function commit(world) {
  const { ref: run } = await world.tab()
  const { digest, each, omitted } = await world.get('run.commitPreview', { run })
  await world.do('run.commit', { run, digest, messages: each.map(({ message }) => message) })
  return { omitted, last: logOf(world.project.directory).at(-1), left: gitStatusOf(world.project.directory) }
}

async function undoFile(world, path) {
  const file = { run: (await world.tab()).ref, path }
  await world.do('run.undoFile', { ...file, digest: (await world.get('run.undoFilePreview', file)).digest })
}

test('what an executor makes after its tests were restored is committed', async () => {
  const world = await booted()
  world.says(1, CHEATS, [write({ mended: '1' }), finish()])
  world.says(2, [finish()])
  const { ref: run } = await world.inPhases({ automatic: true, checks: [CHECK, ''] }, 2)
  await world.do('run.restoreTests', { run, position: 0 })
  expect(await commit(world)).toEqual({ omitted: [], last: 'Parser: A first, A mended', left: [] })
})

test('what an executor makes after one of its files was taken back is committed', async () => {
  const world = await booted()
  world.says(1, [write({ a: '1', junk: '1' }), finish()], [write({ b: '1' })])
  await world.inPhases({}, 2)
  await undoFile(world, 'junk')
  await world.chat(0, 'Add b.')
  expect(await commit(world)).toEqual({ omitted: [], last: 'Parser: A a, A b', left: [] })
})

test('after one file was taken back, an undo on another branch is still refused', async () => {
  const world = await booted()
  world.says(1, [write({ a: '1', b: '1' }), finish()])
  const { ref: run } = await world.inPhases({}, 2)
  await undoFile(world, 'a')
  git(world.project.directory, 'switch', '--quiet', '-c', 'elsewhere')
  expect((await world.get('run.undoPreview', { run, position: 0 })).obstacle).toMatchObject({ code: 'other-branch' })
})

test('a redo of committed work can be committed after the checkpoints were pruned', async () => {
  const world = await booted()
  world.says(1, [write({ a: '1' }), finish()])
  world.says(
    2,
    [write({ wrong: '1' }), userWrites({ mine: '1' }), write({ a: '2' }), finish()],
    [write({ right: '1' }), finish()],
  )
  await world.inPhases({ automatic: true }, 2)
  await commit(world)
  await world.redo(1)
  const { services } = world.host
  await prune(services, world.project.directory)
  // This process remembers the comparisons, so only the store shows what DSH could read after a restart.
  const read = services.runs.list()[0].attempts.flatMap(({ checkpoints }) => checkpoints.spans.map(span => span.after))
  expect(await services.checkpoints.areWhole(world.project.directory, read)).toBe(true)
  expect(await commit(world)).toEqual({ omitted: [], last: 'Store: M a, A right, D wrong', left: ['?? mine'] })
})

test('fixes get a commit of their own, and once they are withdrawn the next commit takes them out', async () => {
  const world = await booted()
  world.says(1, [write({ a: '1' }), finish()])
  world.says(2, [write({ b: '1' }), finish()])
  world.says(3, [write({ a: '2', fix: '1' }), finish()])
  const { ref: run } = await world.inPhases({ automatic: true }, 2)
  await commit(world)
  const quote = { before: [], own: '+1', after: [] }
  await world.do('run.comment', { run, comment: { id: 'a', path: 'a', line: 1, quote, text: 'Make it 2.' } })
  await world.start((await world.tab()).can.fixes)
  expect(await commit(world)).toEqual({ omitted: [], last: 'Address a review comment: M a, A fix', left: [] })
  await world.undo(2)
  await world.do('run.withdrawFixes', { run, position: 2 })
  expect(await commit(world)).toEqual({ omitted: [], last: 'Store: M a, D fix', left: [] })
})

test('committed work that is undone and reinstated leaves nothing to commit', async () => {
  const world = await booted()
  const { ref: run } = await world.inPhases({ automatic: true }, 2)
  await commit(world)
  await world.undo(1)
  await world.reinstate()
  expect(await world.get('run.commitPreview', { run })).toMatchObject({ each: [], omitted: [] })
})

test('work that was reinstated with committed work, and then redone, has no part in the next commit', async () => {
  const world = await booted()
  world.says(1, [write({ a: '1' }), finish()])
  world.says(2, [write({ a: '2', wrong: '1' }), finish()], [write({ a: '3' }), finish()])
  await world.inPhases({}, 2)
  await commit(world)
  await world.startNext()
  await world.undo(0)
  await world.reinstate()
  await world.redo(1)
  expect(await commit(world)).toEqual({ omitted: [], last: 'Store: M a', left: [] })
})

test('a redo that follows the file leaves the plan as it was if its undo is refused', async () => {
  const { world, ref, save, goOn } = await startFromFile({}, { steps: [write({ a: '1' }), finish('blocked')] })
  await goOn()
  const corrected = phasedPlan().replace(/(## Phase 1.*\n)/, '$1\nUse the old parser.\n')
  save(corrected)
  const redo = { slot: (await world.tab()).undo.phases[0].redo, followFile: true, undo: await world.consent(ref, 0) }
  world.project.write({ a: 'mine' })
  expect([await world.click('run.start', redo), (await world.tab()).edits]).toEqual(['files-changed', []])
  expect(await world.redo(0, { followFile: true })).toBeUndefined()
  expect([world.read(FILE), world.starts[1].text]).toEqual([corrected, expect.stringContaining('the old parser')])
})

test('what the planner is asked to do while its run is undone does not become the work of that run', async () => {
  const world = await booted()
  const review = await world.submit(PLAN)
  world.inPlace('source', write({ made: '1' }))
  await world.do('execute', { review, route: 'in-place' })
  await world.runWith({ state: 'done' })
  await world.undo(0)
  world.inPlace('source', write({ owls: '1' }))
  await world.host.load('source').chat('Write on owls.')
  await world.rest()
  await world.reinstate()
  expect((await commit(world)).left).toEqual(['?? owls'])
})

test('tests that are restored as DSH dies set off no check and no executor until the run is resumed', async () => {
  const world = await booted()
  world.says(1, CHEATS, [write({ mended: '1' }), finish()])
  const { ref: run } = await world.inPhases({ automatic: true, checks: [CHECK, ''] }, 2)
  let remains
  world.onWrite = (what, record) => {
    if (what === 'after record' && record.undoing) remains ??= world.remains()
  }
  await world.do('run.restoreTests', { run, position: 0 })
  world.diedWith(remains)
  world.says(1, [write({ mended: '1' }), finish()])
  const checks = world.starts[0].checks.length
  await world.restart()
  expect([world.read(TEST), world.turns, world.starts[0].checks.length]).toEqual([testFor(1), 0, checks])
  await world.do('run.resume', { run })
  expect((await world.tab()).state).toBe('done')
})
