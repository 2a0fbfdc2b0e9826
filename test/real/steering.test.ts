// A run keeps going, or says why not, through whatever the user and DSH do around it.
import { execFileSync } from 'node:child_process'
import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import { readCard } from '../../host/contract/cards.ts'
import { CREATE, PLANNER, PRO, refusal } from '../dsh/choices.ts'
import { expectRanOnce } from '../dsh/outcome.ts'
import { atRest, finishPhase, phaseIn, phaseSays, phaseScript, runsOf, runWith, startPhased } from '../dsh/phases.ts'
import { bash, call, MARKER, PLAN, submitPlan } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { cards, planned, sandboxOf, siblings, useDsh } from './host.ts'
import { deleteSession, storedRuns } from '../dsh/storage.ts'

const dsh = useDsh()
beforeEach(() => void dsh.model.on({}, phaseScript))

const start = (slot, rest = {}) => dsh.api.get('run.start', { slot, ...rest })
const statusOf = ({ id }) => dsh.api.get('status', { sessionId: id })
const todos = (...statuses) =>
  call('todo_write', { todos: statuses.map((status, index) => ({ content: `Step ${index + 1}`, status })) })
const ERROR = { error: { status: 400, message: 'NO-CREDIT' } }
const OVER = { text: 'Over.' }
const runWhere = (planner, what, holds) => until(what, () => runsOf(planner).then(([run]) => run && holds(run) && run))
const firstRequestOf = phase =>
  until(`phase ${phase}`, () => dsh.model.received().find(request => phaseIn(request) === phase))
const archive = ({ id }) => dsh.inside((ctx, sessionId) => ctx.get('workspaceRegistry').archiveSession(sessionId), id)

/** An automatic run whose second phase has begun, and waits to be let go on. */
async function inSecondPhase() {
  const gate = Promise.withResolvers()
  phaseSays(dsh, 2, gate.promise)
  const run = await startPhased(dsh, { automatic: true })
  const second = run.planner.sibling((await firstRequestOf(2)).sessionId)
  await atRest(run.planner)
  return { ...run, second, goOn: gate.resolve }
}

describe('an automatic run', () => {
  test('waits for a chat in an earlier phase, says so, and then goes on with what was said', async () => {
    const { planner, first, goOn } = await inSecondPhase()
    const answer = Promise.withResolvers()
    dsh.model.on({ sessionId: first.id }, () => answer.promise)
    await first.send('WHY-THIS')
    await until('the question', () => first.requests().at(-1).text.includes('WHY-THIS'))
    goOn()
    const held = await runWith(planner, { state: 'waiting', position: 2 })
    answer.resolve({ text: 'Because.' })
    expect((await firstRequestOf(3)).text).toContain('WHY-THIS')
    expect(held).toMatchObject({ automatic: 'on', reason: 'chat', cause: 0 })
    await runWith(planner, { state: 'done' })
  })

  test.each([
    ['storage-failed', () => dsh.fault('failSaves'), () => dsh.fault('clear')],
    ['directory-missing', path => renameSync(path, `${path}-away`), path => renameSync(`${path}-away`, path)],
  ])('shows %s, and goes on by itself once that has passed', async (code, begin, end) => {
    const closing = Promise.withResolvers()
    phaseSays(dsh, 1, finishPhase(), closing.promise)
    const { planner, first } = await startPhased(dsh, { automatic: true })
    await until('the report', () => first.requests().length === 2)
    await begin(planner.workspace.path)
    closing.resolve(OVER)
    const hindered = await runWhere(planner, 'the reason', run => run.state === 'waiting' && run.trouble)
    await end(planner.workspace.path)
    // Nobody looks at the run meanwhile.
    await firstRequestOf(3)
    expect(hindered).toMatchObject({ reason: 'hindered', trouble: { failure: { code }, retryAt: expect.any(Number) } })
    expect(await runWith(planner, { state: 'done' })).toMatchObject({ trouble: null })
  })

  test('stops at a phase that takes its report back, though a later one has begun', async () => {
    const { planner, first, second, goOn } = await inSecondPhase()
    dsh.model.queue({ sessionId: first.id }, finishPhase('blocked', 'IT-BROKE'), OVER)
    await first.chat('Does it work?')
    goOn()
    await second.executed()
    await atRest(planner)
    const [run] = await runsOf(planner)
    expect([run.state, run.position, run.phases.map(({ state }) => state)]).toEqual([
      'blocked',
      0,
      ['blocked', 'done', 'waiting'],
    ])
    await first.chat('It is mended.')
    await runWith(planner, { state: 'done' })
    expect(planner.marker()).toBe('1\n2\n3\n')
  })

  test('follows the model that the user picks in a failed phase', async () => {
    phaseSays(dsh, 1, ERROR)
    const { planner, first } = await startPhased(dsh, { automatic: true })
    await runWith(planner, { state: 'failed' })
    await first.useModel(PRO.provider, PRO.model, PRO.effort)
    await first.chat('Go on.')
    expect(await firstRequestOf(2)).toMatchObject({ model: PRO.model, effort: PRO.effort })
    expect((await runWith(planner, { state: 'done' })).phases[0]).toMatchObject({
      model: PRO,
      modelName: 'DeepSeek-V4-Pro',
    })
  })
})

describe('with a subagent at work', () => {
  const delegate = call('subagent', { description: 'Help', prompt: 'HELP-ME', run_in_background: true })

  async function delegating(...replies) {
    const helper = Promise.withResolvers()
    const asked = Promise.withResolvers()
    dsh.model.on({}, request => {
      if (!request.messages.some(({ role, text }) => role === 'user' && text.includes('HELP-ME'))) return undefined
      asked.resolve(request)
      return helper.promise
    })
    phaseSays(dsh, 1, delegate, ...replies)
    const run = await startPhased(dsh, { automatic: true })
    await run.first.executed()
    await atRest(run.planner)
    return { ...run, request: await asked.promise, finish: () => helper.resolve({ text: 'Helped.' }) }
  }

  test.each([
    ['has reported', [finishPhase(), OVER, OVER]],
    ['has ended its turn to wait', [{ text: 'Waiting.' }, finishPhase(), OVER]],
  ])('a phase that %s is still running', async (_, replies) => {
    const { planner, finish } = await delegating(...replies)
    expect((await runsOf(planner))[0]).toMatchObject({ state: 'running', position: 0 })
    finish()
    await runWith(planner, { state: 'done' })
  })

  test('ending the run stops it, and its last word does not wake the executor', async () => {
    const { planner, first, request } = await delegating({ text: 'Waiting.' })
    const [requests, turns] = [first.requests().length, first.events('turn/end').length]
    await dsh.api.get('run.end', { run: (await runsOf(planner))[0].ref })
    await until('the subagent to stop', () => request.aborted)
    await until('its last word', () => first.events('turn/end').length > turns)
    expect(first.requests()).toHaveLength(requests)
    expect((await runsOf(planner))[0]).toMatchObject({ state: 'ended', can: { review: true } })
  })
})

describe('a run without phases', () => {
  const write = call('write', { file_path: 'marker.txt', content: 'x\n' })

  test('is stored as it starts, and once finished stays so', async () => {
    const { session } = await planned(dsh)
    const held = dsh.model.hold({ planMode: false })
    await session.approve()
    await until('the run to be stored', () => storedRuns(session).length === 1)
    held.release()
    const run = await runWith(session, { state: 'done' })
    await session.idle()
    dsh.model.queue({ sessionId: session.id }, ERROR)
    await session.chat('Something else.')
    expect(await runsOf(session)).toEqual([run])
  })

  test.each([false, true])(
    'is not finished by a first question, nor held by to-dos that DSH has cleared (git: %s)',
    async git => {
      const { session, review } = await planned(dsh)
      if (git) execFileSync('git', ['init', '--quiet'], { cwd: session.workspace.path })
      dsh.model.queue(
        { planMode: false },
        call('read', { file_path: 'README.md' }),
        bash('ls -a | head'),
        { text: 'Which file?' },
        todos('in_progress'),
        { text: 'Sure?' },
        write,
        OVER,
      )
      await dsh.api.get('execute', { review, route: 'in-place' })
      await session.executed()
      expect((await runsOf(session))[0].phases).toMatchObject([{ state: 'needs-you', reason: 'no-work' }])
      await session.chat('The marker.')
      expect((await runsOf(session))[0].phases).toMatchObject([{ state: 'needs-you', reason: 'todos-left' }])
      await session.chat('Yes.')
      const [{ worked, startedAt, endedAt, ...phase }] = (await runsOf(session))[0].phases
      expect(phase).toMatchObject({ state: 'done', todos: null })

      const [starts, ends] = ['turn/start', 'turn/end'].map(type => session.events(type).map(({ time }) => time))
      const absence = starts[1] - ends[0] + (starts[2] - ends[1])
      expect(worked).toEqual({ ms: endedAt - startedAt - absence, since: null })
    },
  )

  test.each(['run.markDone', 'run.end'])(
    '%s on an old one in place leaves a newer plan running and kept',
    async endpoint => {
      const { session, review } = await planned(dsh)
      dsh.model.queue({ planMode: false }, todos('pending'), OVER)
      await dsh.api.get('execute', { review, route: 'in-place' })
      const { ref, can } = await runWith(session, { state: 'needs-you' })
      const newer = await session.plan({ plan: `${PLAN}\nAgain.` })
      const held = dsh.model.hold({ planMode: false })
      await dsh.api.get('execute', { review: newer, route: 'in-place' })
      await dsh.api.get(endpoint, { run: ref, slot: can.markDone })
      expect([(await statusOf(session)).keepingPlan, (await held.reached).aborted]).toEqual([true, false])
      held.release()
      await runWith(session, { state: 'done' })
    },
  )
})

describe('running again', () => {
  test('keeps the permission and the words of a run in place, and ends it only once the new one has started', async () => {
    const { session, review } = await planned(dsh)
    dsh.model.queue({ planMode: false }, todos('pending'), OVER, OVER)
    await dsh.api.get('execute', { review, route: 'in-place' })
    await session.executed()
    await session.chat('USE-TABS')
    await session.command('/permission danger-full-access')
    await until('the wider permission', () => sandboxOf(session) === 'danger-full-access')
    const slot = (await runsOf(session))[0].can.runAgain

    await dsh.fault('fail', CREATE)
    expect(await dsh.api.ask('run.start', { slot })).toMatchObject(refusal('create-failed'))
    await dsh.fault('clear')
    expect(await runsOf(session)).toMatchObject([
      { can: { retry: slot } },
      { state: 'needs-you', can: { runAgain: slot } },
    ])
    const executor = session.sibling((await start(slot)).sessionId)
    expect([
      /also where it differs from the plan[^]*USE-TABS/.test((await executor.executed()).text),
      sandboxOf(executor),
    ]).toEqual([true, 'workspace-write'])
    expect((await runsOf(session)).map(({ state }) => state)).toEqual(['done', 'ended'])
  })

  test('that fails to start leaves a run in phases able to go on', async () => {
    const { planner } = await startPhased(dsh)
    const { can } = await runWith(planner, { state: 'waiting' })
    await dsh.fault('fail', CREATE)
    expect(await dsh.api.ask('run.start', { slot: can.runAgain })).toMatchObject(refusal('create-failed'))
    await dsh.fault('clear')
    await planner.sibling((await start(can.next)).sessionId).executed()
    await dsh.api.get('run.end', { run: can.runAgain.run })
    expect(await runsOf(planner)).toMatchObject([{ state: 'waiting', position: 2 }])
  })
})

describe('a hand-off that stalled', () => {
  test('is retried in the workspace that has the folder now, with what was said since, and offers no redo of the phase before', async () => {
    const { planner, first } = await startPhased(dsh)
    const slot = (await runWith(planner, { state: 'waiting' })).can.next
    await dsh.fault('fail', CREATE)
    await dsh.api.ask('run.start', { slot })
    await dsh.fault('clear')
    const { can } = await runWith(planner, { state: 'failed' })
    dsh.model.queue({ sessionId: first.id }, OVER)
    await first.chat('SAID-SINCE')
    await dsh.api.call('workspace.delete', { workspaceId: planner.workspace.id })
    const { workspace } = await dsh.api.call('workspace.create', { path: planner.workspace.path })

    const { sessionId } = await start(can.retry)
    expect((await planner.sibling(sessionId).executed()).text).toContain('SAID-SINCE')
    const members = await dsh.inside(
      (ctx, id) => [...ctx.get('workspaceRegistry').get(id).sessionIds],
      workspace.workspaceId,
    )
    expect([members.includes(sessionId), can.phaseAgain]).toEqual([true, null])
  })

  test('leaves an empty session that says so and links back, and which the user may archive', async () => {
    const { session, review } = await planned(dsh)
    await dsh.fault('failAtStep', { step: 'message taken' })
    await dsh.api.ask('execute', { review, route: 'fresh' })
    const [empty] = await siblings(session)
    const status = await statusOf(empty)
    await archive(empty)
    await expectRanOnce(session, (await dsh.api.get('retry', { review })).sessionId)
    expect(status).toMatchObject({ planMissing: true, planner: { sessionId: session.id } })
    expect(cards(empty)[0]).toMatchObject({ kind: 'undelivered', review })
  })
})

test('an archived session is named as the cause', async () => {
  const { session, review } = await planned(dsh)
  await session.dismiss()
  await archive(session)
  expect(await dsh.api.ask('execute', { review, route: 'in-place' })).toMatchObject(refusal('planner-archived'))
  await dsh.api.get('revision.use', { review, text: `${PLAN}\nAnd more.\n` })
  expect(await dsh.api.ask('revision.send', { review })).toMatchObject(refusal('planner-archived'))
  dsh.model.queue({ planMode: false }, { text: 'Which file?' })
  const executor = session.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId)
  await executor.executed()
  await archive(executor)
  const [{ ref, phases }] = await runsOf(session)
  const { digest, obstacle } = await dsh.api.get('run.reviewPreview', { run: ref })
  expect([phases[0].reason, obstacle]).toEqual(['archived', { code: 'planner-archived' }])
  expect(await dsh.api.ask('run.review', { run: ref, digest })).toMatchObject(refusal('planner-archived'))
})

test("phases keep the plan's numbers, and a newer plan's run does not hide theirs", async () => {
  const { planner, first } = await startPhased(dsh, { phases: [[0], [2]] })
  const waiting = await runWith(planner, { state: 'waiting' })
  const newer = await planner.plan({ plan: PLAN })
  await planner.sibling((await dsh.api.get('execute', { review: newer, route: 'fresh' })).sessionId).executed()
  const { run } = await statusOf(planner)
  dsh.model.queue({ sessionId: first.id }, OVER)
  await first.chat('Hello.')
  const third = planner.sibling((await start(waiting.can.next)).sessionId)
  expect((await third.executed()).text).toMatch(/\[During phase 1\][^]*Yours is 3\/3[^]*\[1\/3 "Parser": done\]/)
  expect([third.events('session/title').at(-1).data.title, planner.marker()]).toEqual([
    '3/3 Page · Build it in phases',
    `1\n${MARKER}3\n`,
  ])
  expect(run).toMatchObject({ state: 'waiting', number: '3', total: '3' })
})

test('an executor that is at work while the plugin is switched off and on can still report', async () => {
  const gate = Promise.withResolvers()
  phaseSays(dsh, 1, gate.promise)
  const { planner, first } = await startPhased(dsh)
  await dsh.switchGreatPlan(false)
  await dsh.switchGreatPlan(true)
  gate.resolve()
  await first.executed()
  expect(first.requests()[1].tools).toContain('finish_phase')
  await runWith(planner, { state: 'waiting' })
})

test("Mark done on a phase whose session is deleted keeps its report and the user's words", async () => {
  phaseSays(dsh, 1, { text: 'Which store?' }, finishPhase('blocked', 'NO-KEY'), OVER)
  const { planner, first } = await startPhased(dsh)
  await first.executed()
  await first.chat('USE-SQLITE')
  await atRest(planner)
  await dsh.stop()
  deleteSession(first)
  await dsh.start()
  const { can, phases } = await runWith(planner, { state: 'failed' })
  await dsh.api.get('run.markDone', { slot: can.markDone })
  const { sessionId } = await start((await runsOf(planner))[0].can.next)
  expect((await planner.sibling(sessionId).executed()).text).toMatch(/USE-SQLITE[^]*NO-KEY/)
  expect(phases[0].failure.code).toBe('session-not-found')
})

describe('the planner', () => {
  const assess = async (ref, wishes = {}) => {
    const preview = await dsh.api.get('run.reviewPreview', { run: ref, ...wishes })
    await dsh.api.get('run.review', { run: ref, ...wishes, digest: preview.digest })
    return preview
  }

  test('is given a plan that came from a file, and is not told that it wrote it', async () => {
    const session = await dsh.session()
    writeFileSync(join(session.workspace.path, 'plan.md'), PLAN)
    const { review } = readCard((await session.command('/great-plan plan.md')).text)
    await dsh.api.get('execute', { review, route: 'fresh' })
    const { ref } = await runWith(session, { state: 'done' })
    dsh.model.queue({ sessionId: session.id }, OVER)
    await assess(ref)
    const { text } = await dsh.model.first({ sessionId: session.id })
    expect([text.includes(PLAN), /You (wrote|know why)/.test(text)]).toEqual([true, false])
    await session.idle()
    expect((await dsh.api.get('run.reviewPreview', { run: ref })).sent).toBe(true)
  })

  test('looks on the model that wrote the plan, unless the user picks another', async () => {
    const { session, review } = await planned(dsh)
    await dsh.api.get('execute', { review, route: 'in-place', model: PRO })
    const { ref } = await runWith(session, { state: 'done' })
    await session.idle()
    dsh.model.on({ sessionId: session.id }, OVER)
    for (const [model, expected] of [
      [undefined, PLANNER],
      [PRO, PRO.model],
    ]) {
      const before = session.requests().length
      const { text } = await assess(ref, { model })
      expect([(await until('its request', () => session.requests()[before])).model, text.includes(PLAN)]).toEqual([
        expected,
        false,
      ])
      await session.idle()
    }
  })

  test("hears where the run stopped and the user's question, and its follow-up gets the user's words", async () => {
    phaseSays(dsh, 2, { text: 'Which store?' }, finishPhase('blocked', 'NO-KEY'), OVER)
    const { planner } = await startPhased(dsh, { automatic: true, note: 'MY-NOTE' })
    const second = planner.sibling((await firstRequestOf(2)).sessionId)
    await second.executed()
    await second.chat('USE-SQLITE')
    const { ref } = await runWith(planner, { state: 'blocked' })
    expect(await dsh.api.ask('run.reviewPreview', { run: ref, question: '问'.repeat(16_001) })).toMatchObject(
      refusal('question-too-long'),
    )
    dsh.model.queue({ sessionId: planner.id }, submitPlan())
    await assess(ref, { question: 'IS-IT-SAFE """' })
    const followUp = await planner.review()
    expect(planner.requests().at(-1).text).toMatch(
      /stopped before its end[^]*phase 2\/3 "Store"\. The executor reported that it is blocked[^]*""""\nIS-IT-SAFE """\n""""/,
    )

    const without = await dsh.api.get('preview', { review: followUp, options: { includeInstructions: false } })
    expect(JSON.stringify(without.parts)).not.toContain('MY-NOTE')
    const executor = planner.sibling((await dsh.api.get('execute', { review: followUp, route: 'fresh' })).sessionId)
    expect((await executor.executed()).text).toMatch(/MY-NOTE[^]*USE-SQLITE[^]*IS-IT-SAFE/)

    // The plan after that one is about something else.
    const review = await planner.plan({ plan: `${PLAN}\nAgain.` })
    expect(JSON.stringify((await dsh.api.get('preview', { review })).parts)).not.toContain('MY-NOTE')
    await planner.dismiss()
  })
})
