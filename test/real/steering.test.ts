// A run keeps going, or says why not, through whatever the user and DSH do around it.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import { readCard } from '../../host/contract/cards.ts'
import { CREATE, PLANNER, PRO, refusal } from '../dsh/choices.ts'
import { expectRanOnce } from '../dsh/outcome.ts'
import { atRest, finishPhase, phaseIn, phaseSays, phaseScript, runsOf, runWith, startPhased } from '../dsh/phases.ts'
import { bash, call, PLAN } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { cards, planned, sandboxOf, siblings, useDsh } from './host.ts'
import { storedRuns } from '../dsh/storage.ts'

const dsh = useDsh()
beforeEach(() => void dsh.model.on({}, phaseScript))

const start = (slot, rest = {}) => dsh.api.get('run.start', { slot, ...rest })
const statusOf = ({ id }) => dsh.api.get('status', { sessionId: id })
const todos = (...statuses) =>
  call('todo_write', { todos: statuses.map((status, index) => ({ content: `Step ${index + 1}`, status })) })
const ERROR = { error: { status: 400, message: 'NO-CREDIT' } }
const OVER = { text: 'Over.' }
const firstRequestOf = phase =>
  until(`phase ${phase}`, () => dsh.model.received().find(request => phaseIn(request) === phase))
const archive = ({ id }) => dsh.inside((ctx, sessionId) => ctx.get('workspaceRegistry').archiveSession(sessionId), id)

describe('an automatic run', () => {
  test('follows the model that the user picks in a failed phase', async () => {
    phaseSays(dsh, 1, ERROR)
    const { planner, first } = await startPhased(dsh, { automatic: true }, 2)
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
    const run = await startPhased(dsh, { automatic: true }, 2)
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
})
