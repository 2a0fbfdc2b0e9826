// What the user sees and gets after redos, undos, checks and restarts.
import { modelNamed, planText, World } from './world.ts'
import { renameSync } from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import { LIMITS } from '../../../host/contract.ts'
import { project } from '../checkpoints/project.ts'

const finished = (count, request = {}) => World.started(count, { automatic: true, ...request })
const failing = world => world.disk.checks.push(...Array(LIMITS.checkFailures).fill(false))

/** Does `work`, and then goes back to what a crash just before this write would have left. */
async function dying(world, write: string, work: () => Promise<unknown>): Promise<void> {
  let remains
  world.onWrite = each => void (each === write && (remains ??= world.remains()))
  await work()
  world.onWrite = undefined
  world.diedWith(remains)
}

describe('the next start', () => {
  test('after a redo and an undo before it, is the one shown and has the first model and note', async () => {
    const world = await finished(4, { note: 'Be careful.' })
    await world.redo(3, { model: modelNamed('other'), note: 'Skip the tests.' })
    await world.undo(1)
    const { next, can } = await world.tab()
    await world.click('run.start', { slot: can.next })
    const { slot, model, text } = world.starts.at(-1)
    expect([slot, model, text.includes('Be careful.'), text.includes('Skip the tests.')]).toEqual([
      '0-1-1',
      'executor',
      true,
      false,
    ])
    expect(next).toMatchObject({ model: modelNamed('executor'), note: 'Be careful.' })
  })

  test("after the stronger model's attempt, is on the run's model and says so", async () => {
    const world = await World.started(2, { checks: ['check', ''], strongerModel: modelNamed('stronger') }, failing)
    const { next, can } = await world.tab()
    await world.click('run.start', { slot: can.next })
    expect(world.starts.map(({ model }) => model)).toEqual(['executor', 'stronger', 'executor'])
    expect(next).toMatchObject({ model: modelNamed('executor'), modelName: 'executor' })
  })

  test('of a redo has the command that the pencil gave the finished phase', async () => {
    const world = await finished(2, { checks: ['old', 'other'] })
    await world.click('run.check', { run: (await world.tab()).ref, position: 0, command: 'new' })
    await world.redo(0)
    expect(world.starts.find(({ slot }) => slot === '0-0-1').checks).toEqual(['new'])
  })
})

describe('an undo', () => {
  test('that DSH died in is kept while its folder is away, and finished once that is back', async () => {
    const world = await World.started(2)
    const afterFirst = world.files()
    await world.startNext()
    await dying(world, 'rename shared', () => world.undo(1))
    const { directory } = world.project
    renameSync(directory, `${directory} away`)
    await world.restart()
    const away = { state: 'undoing', needsUser: true, trouble: { failure: { code: 'directory-missing' } } }
    expect([await world.tab(), ...(await world.listed())]).toMatchObject([away, away])
    await expect(world.get('checkpoints.clear', {})).rejects.toThrow('undo-unfinished')

    await world.restart()
    renameSync(`${directory} away`, directory)
    await expect
      .poll(world.tab, { timeout: 60_000 })
      .toMatchObject({ state: 'waiting', reason: 'undone', trouble: null })
    expect(world.files()).toEqual(afterFirst)
  })

  test('whose folder stays away marks its phase, and is given up in plain view by ending the run', async () => {
    const world = await finished(2)
    await dying(world, 'rename shared', () => world.undo(1))
    renameSync(world.project.directory, `${world.project.directory} away`)
    await world.restart()
    const { ref, phases, waysOn } = await world.tab()
    expect([phases.map(({ state }) => state), waysOn]).toEqual([['done', 'undoing'], ['end']])
    await world.click('run.end', { run: ref })
    renameSync(`${world.project.directory} away`, world.project.directory)
    expect(await world.tab()).toMatchObject({ state: 'ended', undo: { failure: { code: 'undo-given-up' } } })
  })

  test('that DSH died in ends a run that a later one has replaced', async () => {
    const world = await finished(2)
    const { ref, can } = await world.tab()
    await world.click('run.start', { slot: can.runAgain })
    await dying(world, 'rename old-2', () => world.undo(1, ref))
    await world.restart()
    expect((await world.tabs())[1].state).toBe('ended')
    expect(world.files()['old-2']).toBe('2')
  })

  test('that fails leaves the files and Continue automatically as they were', async () => {
    const world = await finished(3, { pauseAfter: [1] })
    const before = world.files()
    world.lockedFile = 'shared'
    expect(await world.undo(1)).toBe('undo-failed')
    expect(world.files()).toEqual(before)
    expect(await world.tab()).toMatchObject({ automatic: 'on', undo: { failure: { code: 'undo-failed' } } })
  })

  test('for a redo that stalls leaves Continue automatically on', async () => {
    const world = await finished(2)
    world.stalls = 1
    expect(await world.redo(0)).toBe('model-unavailable')
    const { automatic, can } = await world.tab()
    expect(automatic).toBe('on')
    await world.click('run.start', { slot: can.retry })
    expect(world.starts.map(({ slot }) => slot)).toEqual(['0-0-0', '0-1-0', '0-0-1', '0-1-1'])
  })

  test("does not wait for another project's checkpoint", async () => {
    const world = await finished(2)
    const { ref } = await world.tab()
    const { directory } = project({ file: '1' })
    const [reached, slow] = [Promise.withResolvers(), Promise.withResolvers()]
    onTestFinished(() => slow.reject(new Error('The test is over.')))
    const { checkpoints } = world.host.services
    const { take } = checkpoints
    checkpoints.take = (where, ...rest) =>
      where === directory ? (reached.resolve(), slow.promise) : take(where, ...rest)
    const planner = world.host.add('elsewhere')
    planner.location = () => ({ directory, project: directory, workspaceId: null })
    planner.raiseReview(planText(2))
    const { review } = (await world.get('status', { sessionId: planner.id })).plan
    world.disk.directory = directory
    await world.get('execute', { review, route: 'fresh', phases: [[0], [1]] })
    await reached.promise

    const undone = await world.get('run.undo', { run: ref, position: 0, ...(await world.consent(ref, 0)) })
    expect(undone).toEqual({ restored: 3, deleted: 2, left: [] })
  })
})

describe('undoing an undo', () => {
  test('says which phases stay waiting because they were edited', async () => {
    const world = await finished(3)
    await world.undo(1)
    const { ref: run } = await world.tab()
    const stayWaiting = async () => (await world.get('run.reinstatePreview', { run })).stayWaiting
    const before = await stayWaiting()
    await world.edit(planText(3).replace('Do part 3.', 'Do something else.'))
    expect([before, await stayWaiting()]).toEqual([[], [2]])
    await world.reinstate()
    expect((await world.tab()).phases.map(({ state }) => state)).toEqual(['done', 'done', 'waiting'])
  })

  test('names the files that it left alone, also after a restart', async () => {
    const world = await finished(2)
    await world.undo(1)
    world.project.write({ shared: 'mine' })
    await world.reinstate()
    await world.restart()
    expect(await world.tab()).toMatchObject({ state: 'done', undo: { notBroughtBack: ['shared'] } })
    expect(world.files()).toMatchObject({ 'shared': 'mine', 'new-2/file': 'work of 0-1-0' })
  })
})

describe('the Plans page', () => {
  test('shows that Run check failed on a finished run', async () => {
    const world = await finished(2)
    world.disk.checks.push(false)
    await world.click('run.check', { run: (await world.tab()).ref, position: 0, command: 'check' })
    expect(await world.listed()).toMatchObject([{ state: 'done', reason: 'check-failed', cause: 0 }])
  })

  test('says that a restart cut a run off, before and after its session is read', async () => {
    const world = await World.started(2, {}, ({ endings }) => endings.push('endless'))
    await world.restart()
    const cutOff = [{ state: 'failed', reason: 'interrupted', position: 0, needsUser: true }]
    expect(await world.listed()).toMatchObject(cutOff)
    expect([...world.host.sessions.keys()]).toEqual([])
    expect(await world.tabs()).toMatchObject(cutOff)
    expect(await world.listed()).toMatchObject(cutOff)
  })
})

test('while an outage is waited out, the row says what the heading says', async () => {
  const world = await World.started(2, { automatic: true }, each => {
    each.endings.push('outage')
    each.outageMs = 600_000
  })
  const retrying = { state: 'retrying', reason: 'outage', retryAt: expect.any(Number) }
  expect(await world.tab()).toMatchObject({ ...retrying, needsUser: false, phases: [retrying, { state: 'waiting' }] })
})

describe('a Run check that passes', () => {
  async function checkedAfter(...endings) {
    const world = await World.started(2, { automatic: true }, each => each.endings.push(...endings))
    if (endings.includes('endless')) await world.restart()
    const before = await world.tab()
    expect(await world.click('run.check', { run: before.ref, position: 0, command: 'check' })).toBeUndefined()
    return { before, after: await world.tab() }
  }

  test('lets the run go on from a phase that ended with no report', async () => {
    const { before, after } = await checkedAfter('silent', 'silent')
    expect([before.reason, after.state]).toEqual(['no-report', 'done'])
  })

  test.each([
    ['blocked', 'reported'],
    ['stopped', 'stopped'],
    ['endless', 'interrupted'],
  ])('does not count for a turn that was %s', async (ending, reason) => {
    const { after } = await checkedAfter(ending)
    expect(after).toMatchObject({
      reason,
      phases: [{ reason, lastCheck: { outcome: 'passed' } }, { state: 'waiting' }],
    })
  })
})
