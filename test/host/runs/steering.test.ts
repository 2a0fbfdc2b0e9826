// A run keeps going, or says why not, through whatever the user does around it.
import { answer, finish, gate, Scripted, statesOf, usualSteps } from './scripted.ts'
import { modelNamed } from './world.ts'
import { renameSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { refusal } from '../../dsh/choices.ts'
import { eachPhase, phasedPlan } from '../../dsh/phases.ts'
import { PLAN } from '../../dsh/script.ts'

const fail = () => Promise.reject(new Error('Not now.'))

/** Makes a method fail until the result is called. */
function failing(owner, name) {
  const method = owner[name]
  owner[name] = fail
  return () => void (owner[name] = method)
}

const failingCreate = world => failing(world.host.services.dsh, 'create')

/** An automatic run that waits in this phase to be let go on. */
async function heldIn(phase) {
  const world = await Scripted.booted()
  const held = gate()
  world.says(phase, [held, ...usualSteps(phase)])
  const { ref } = await world.inPhases({ automatic: true })
  return { world, ref, goOn: () => (held.open(), world.runWith({})) }
}

describe('an automatic run', () => {
  test('can be switched off during a phase, and on again', async () => {
    const { world, ref, goOn } = await heldIn(1)
    await world.do('run.automatic', { run: ref, on: false })
    expect([(await goOn()).state, world.marker()]).toEqual(['waiting', '1\n'])
    await world.do('run.automatic', { run: ref, on: true })
    expect((await world.tab()).state).toBe('done')
  })

  test('pauses where it was asked to, and then goes on by itself', async () => {
    const world = await Scripted.booted()
    const run = await world.inPhases({ automatic: true, pauseAfter: [0] })
    expect([run.state, run.reason, run.cause, world.starts.length]).toEqual(['waiting', 'pause', 0, 1])
    await world.start(run.can.next)
    expect((await world.tab()).state).toBe('done')
  })

  test.each([
    ['blocked', finish('blocked', 'No key.'), { state: 'blocked', report: { notes: 'No key.' } }],
    [
      'ended without a report',
      answer('Which database?'),
      { state: 'needs-you', reason: 'no-report', answer: 'Which database?' },
    ],
  ])('waits when a phase is %s, and goes on once it is done there', async (_, step, expected) => {
    const world = await Scripted.booted()
    world.says(1, [step])
    expect(await world.inPhases({ automatic: true })).toMatchObject({
      state: expected.state,
      phases: [expected, {}, {}],
    })
    expect(world.starts).toHaveLength(1)
    await world.chat(0, 'Go on.')
    expect((await world.tab()).state).toBe('done')
  })

  test('waits for a chat in an earlier phase, says so, and then goes on with what was said', async () => {
    const { world, goOn } = await heldIn(2)
    const thinking = gate()
    world.says(1, [thinking, answer('Because.')])
    await world.chat(0, 'WHY-THIS')
    expect(await goOn()).toMatchObject({ state: 'waiting', position: 2, automatic: 'on', reason: 'chat', cause: 0 })
    thinking.open()
    await world.runWith({ state: 'done' })
    expect(world.lastMessage()).toContain('WHY-THIS')
  })

  function movedAway({ project: { directory } }) {
    renameSync(directory, `${directory}-away`)
    return () => renameSync(`${directory}-away`, directory)
  }

  test.each([
    ['storage-failed', world => failing(world.host.tables.runs, 'put')],
    ['directory-missing', movedAway],
  ])('shows %s, and goes on by itself once that has passed', async (code, begin) => {
    const world = await Scripted.booted()
    const closing = gate()
    world.says(1, [finish(), closing])
    await world.inPhases({ automatic: true })
    const end = begin(world)
    closing.open()
    await world.runWith({
      state: 'waiting',
      reason: 'hindered',
      trouble: { failure: { code }, retryAt: expect.any(Number) },
    })
    end()
    // Nobody looks at the run meanwhile.
    await expect.poll(() => world.starts.length, { timeout: 60_000 }).toBe(3)
    await world.runWith({ state: 'done', trouble: null })
  })

  test('stops at a phase that takes its report back, though a later one has begun', async () => {
    const { world, goOn } = await heldIn(2)
    world.says(1, [finish('blocked', 'IT-BROKE')])
    await world.chat(0, 'Does it work?')
    const run = await goOn()
    expect([run.state, run.position, statesOf(run)]).toEqual(['blocked', 0, ['blocked', 'done', 'waiting']])
    await world.chat(0, 'It is mended.')
    expect([(await world.tab()).state, world.marker()]).toEqual(['done', '1\n2\n3\n'])
  })

  test('whose next phase cannot start waits for Retry, which may choose otherwise', async () => {
    const { world, ref, goOn } = await heldIn(1)
    const mend = failingCreate(world)
    const { state, position, phases, can } = await goOn()
    expect([state, position, phases[1].failure.code, can.next]).toEqual(['failed', 1, 'create-failed', null])
    await world.do('run.automatic', { run: ref, on: false })
    mend()
    await world.start(can.retry, { model: modelNamed('other') })
    expect([world.starts.at(-1).model, world.marker()]).toEqual(['other', '1\n2\n'])
  })
})

test('phases can be joined and left out, within the limit', async () => {
  const world = await Scripted.booted()
  const review = await world.submit(phasedPlan(52))
  const execute = phases => world.ask('execute', { review, route: 'fresh', phases })
  expect(await execute(eachPhase(51))).toMatchObject(refusal('too-many-phases', { limit: 50, actual: 51 }))
  for (const phases of [[], [[1], [0]], [[0], [0]], [[52]]])
    expect(await execute(phases)).toMatchObject(refusal('bad-request'))
  const { phases, skipped } = await world.inPhases({ review, phases: [[0, 1], [3]] })
  expect(world.lastMessage()).toMatch(
    /Yours is 1–2\/52[^]*## Phase 1: Parser[^]*## Phase 2: Store[^]*do not carry them out:\n- "Phase 3: Page"/,
  )
  expect(world.host.load(phases[0].sessionId).title).toBe('1–2/52 Parser + Store · Build it in phases')
  expect(skipped).toHaveLength(49)
})

test("phases keep the plan's numbers, and a newer plan's run does not hide theirs", async () => {
  const world = await Scripted.booted()
  const waiting = await world.inPhases({ phases: [[0], [2]] })
  world.says(1, [(_, { project }) => project.write({ 'marker.txt': `${world.marker()}newer\n` })], [answer('Over.')])
  await world.do('execute', { review: await world.submit(PLAN), route: 'fresh' })
  expect((await world.status()).run).toMatchObject({ state: 'waiting', number: '3', total: '3' })
  await world.chat(0, 'Hello.')
  const { sessionId } = await world.start(waiting.can.next)
  expect(world.lastMessage()).toMatch(/\[During phase 1\][^]*Yours is 3\/3[^]*\[1\/3 "Parser": done\]/)
  expect([world.host.load(sessionId).title, world.marker()]).toEqual(['3/3 Page · Build it in phases', '1\nnewer\n3\n'])
})

test.each(['run.markDone', 'run.end'])(
  '%s on an old run in place leaves a newer plan running and kept',
  async endpoint => {
    const world = await Scripted.booted()
    const review = await world.submit(PLAN)
    world.inPlace('source', session => session.log({ type: 'todos', todos: [{ content: 'Step', status: 'pending' }] }))
    await world.get('execute', { review, route: 'in-place' })
    const { ref, can } = await world.runWith({ state: 'needs-you' })
    const newer = await world.submit(`${PLAN}\nAgain.`)
    const held = gate()
    world.inPlace('source', held)
    await world.get('execute', { review: newer, route: 'in-place' })
    await held.reached
    await world.do(endpoint, { run: ref, slot: can.markDone })
    expect((await world.status()).keepingPlan).toBe(true)
    held.open()
    await world.runWith({ state: 'done' })
    expect(
      world.host
        .load('source')
        .entries()
        .findLast(({ type }) => type === 'turn-end').reason,
    ).toBe('completed')
  },
)

describe('running again', () => {
  test('ends an unfinished run in phases, and keeps its division', async () => {
    const world = await Scripted.booted()
    const { can, phases } = await world.inPhases({ phases: [[0], [1, 2]] })
    await world.start(can.runAgain, { automatic: true })
    expect(await world.tabs()).toMatchObject([{ state: 'done', count: 2 }, { state: 'ended' }])
    expect(await world.click('run.start', { slot: can.next })).toBe('run-changed')
    expect([world.marker(), (await world.status(phases[0].sessionId)).run.state]).toEqual(['1\n1\n2\n', 'ended'])
  })

  test('that fails to start leaves a run in phases able to go on', async () => {
    const world = await Scripted.booted()
    const { can } = await world.inPhases()
    const mend = failingCreate(world)
    expect(await world.click('run.start', { slot: can.runAgain })).toBe('create-failed')
    mend()
    await world.start(can.next)
    await world.do('run.end', { run: can.runAgain.run })
    expect(await world.tabs()).toMatchObject([{ state: 'waiting', position: 2 }])
  })
})

describe('after a restart', () => {
  test("Mark done on a phase whose session is deleted keeps its report and the user's words", async () => {
    const world = await Scripted.booted()
    world.says(1, [answer('Which store?')], [finish('blocked', 'NO-KEY')])
    await world.inPhases()
    await world.chat(0, 'USE-SQLITE')
    world.disk.sessions.delete(world.starts[0].sessionId)
    await world.restart()
    const { can, phases } = await world.runWith({ state: 'failed' })
    expect(phases[0].failure.code).toBe('session-not-found')
    await world.do('run.markDone', { slot: can.markDone })
    await world.start((await world.tab()).can.next)
    expect(world.lastMessage()).toMatch(/USE-SQLITE[^]*NO-KEY/)
  })

  test('the stalled run of a deleted session is gone', async () => {
    const world = await Scripted.booted()
    failingCreate(world)
    expect(await world.click('execute', { review: await world.submit(PLAN), route: 'fresh' })).toBe('create-failed')
    expect([...world.disk.runs.values()]).toMatchObject([{ run: { attempts: [{ handoff: { state: 'stalled' } }] } }])
    world.disk.sessions.delete('source')
    await world.restart()
    expect(world.disk.runs.size).toBe(0)
  })

  test('the switches of the guidance are as they were left', async () => {
    const world = await Scripted.booted()
    const off = { brainstorming: false, unlimitedBudget: false }
    for (const [name, value] of Object.entries(off)) await world.get('settings.update', { [name]: value })
    await world.restart()
    expect((await world.get('settings')).settings).toMatchObject(off)
  })
})

test("the planner hears where the run stopped and the user's question, and its follow-up gets the user's words", async () => {
  const world = await Scripted.booted()
  world.says(2, [answer('Which store?')], [finish('blocked', 'NO-KEY')])
  const { ref: run } = await world.inPhases({ automatic: true, note: 'MY-NOTE' })
  await world.chat(1, 'USE-SQLITE')
  expect((await world.tab()).state).toBe('blocked')
  expect(await world.click('run.reviewPreview', { run, question: '问'.repeat(16_001) })).toBe('question-too-long')
  const request = { run, question: 'IS-IT-SAFE """' }
  await world.do('run.review', { ...request, digest: (await world.get('run.reviewPreview', request)).digest })
  const planner = world.host.load('source')
  expect(planner.heard.at(-1)).toMatch(
    /stopped before its end[^]*phase 2\/3 "Store"\. The executor reported that it is blocked[^]*""""\nIS-IT-SAFE """\n""""/,
  )

  await expect.poll(planner.running).toBe(false)
  const followUp = await world.submit(PLAN)
  const previewOf = async wishes => JSON.stringify((await world.get('preview', wishes)).parts)
  expect(await previewOf({ review: followUp, options: { includeInstructions: false } })).not.toContain('MY-NOTE')
  world.says(1, [])
  await world.do('execute', { review: followUp, route: 'fresh' })
  expect(world.lastMessage()).toMatch(/MY-NOTE[^]*USE-SQLITE[^]*IS-IT-SAFE/)

  // The plan after that one is about something else.
  expect(await previewOf({ review: await world.submit(`${PLAN}\nAgain.`) })).not.toContain('MY-NOTE')
})
