/** How the routes meet DSH's own features: working directories, attachments, late answers and Auto review. */
import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { PRO } from '../dsh/choices.ts'
import { approvalIn, expectRanFresh, expectRanOnce } from '../dsh/outcome.ts'
import { addPreset, isolated, row } from '../dsh/presets.ts'
import { call, MARKER, MARKER_FILE, PLAN, submitPlan } from '../dsh/script.ts'
import { planned, useDsh } from './host.ts'

const dsh = useDsh()

const directoryOf = session =>
  dsh.inside((ctx, id) => ctx.get('workingDirectory').get(ctx.get('agents').get(id).session), session.id)
const move = (session, to) =>
  dsh.inside(async (ctx, { id, to }) => void (await ctx.get('workingDirectory').set(ctx.get('agents').get(id), to)), {
    id: session.id,
    to,
  })

describe('a source that has moved to another directory', () => {
  test('has its plan run there, unless that has vanished', async () => {
    const { session, review } = await planned(dsh)
    const directory = join(session.workspace.path, 'worktree')
    mkdirSync(directory)
    await move(session, directory)
    rmSync(directory, { recursive: true })
    await dsh.api.get('estimate', { review })
    expect((await dsh.api.ask('execute', { review, route: 'fresh' })).failure.code).toBe('directory-missing')

    mkdirSync(directory)
    await session.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId).executed()
    expect([readFileSync(join(directory, MARKER_FILE), 'utf8'), session.marker()]).toEqual([MARKER, ''])
  })

  test.each(['in a workspace', 'in none'])(
    '%s, hands on its project, which bounds writes and keeps the choices',
    async where => {
      const { session, review } = await planned(dsh)
      if (where === 'in none') await dsh.api.call('workspace.delete', { workspaceId: session.workspace.id })
      await move(session, dsh.home)
      const { initial } = await dsh.api.get('dialog', { sessionId: session.id })
      const target = session.sibling(
        (await dsh.api.get('execute', { review, route: 'fresh', remember: initial })).sessionId,
      )
      await target.executed()
      expect([target.log()[0].cwd, await directoryOf(target)]).toEqual([session.workspace.path, dsh.home])
      expect((await dsh.api.get('settings')).remembered).toContainEqual(
        expect.objectContaining({ directory: session.workspace.path, choices: initial }),
      )
    },
  )
})

test('the executor is told of attached files', async () => {
  const session = await dsh.session()
  const { receiptId } = await dsh.api.rpc('/api', 'fileUploads/upload', {
    args: { agentId: session.id, request: { name: '需求.txt', data: btoa('Be kind.') } },
  })
  await session.command('/plan')
  await session.call('prompt', {
    mode: 'queue',
    content: [
      { type: 'file', receiptId },
      { type: 'text', text: 'See the file.' },
    ],
  })
  await dsh.api.get('execute', { review: await session.review(), route: 'fresh' })
  const given = session.requests()[0].messages.find(({ text }) => text.includes('需求.txt')).text
  expect(approvalIn((await expectRanFresh(session)).first).text).toContain(given)
})

test('the executor is told of a late answer, and not that its question timed out', async () => {
  const questions = [{ id: 'db', question: 'Which database?' }]
  const planning = isolated('planMode', row('plan-mode', { section: 'You are in plan mode.' }))
  const preset = await addPreset(dsh, 'impatient', [planning, row('tool-ask-user', { mode: 'timed' })])
  const { session } = await planned(dsh, { steps: [call('ask_user_question', { questions, timeout: 1 })] }, { preset })
  const { callId } = session.events('tool/call')[0].data
  const answer = { answers: [{ id: 'db', selected: [], custom: '用 SQLite' }] }
  await dsh.inside(
    (ctx, { id, callId, answer }) => ctx.get('userQuestions').answer(ctx.get('agents').get(id), callId, answer),
    { id: session.id, callId, answer },
  )
  dsh.model.queue({ sessionId: session.id }, submitPlan('# Second'))
  await session.answer(['Keep planning'])

  const { parts } = await dsh.api.get('preview', { review: await session.review('# Second') })
  const text = parts.map(part => part.text).join('\n\n')
  expect(text).toMatch(/Which database\?.*用 SQLite/s)
  expect(text).not.toContain('pending')
})

test('a target gets Auto review with its reviewer or not at all', async () => {
  const { session, review } = await planned(dsh)
  const switchReviewer = (on: boolean) =>
    dsh.inside((ctx, on) => {
      if (on) globalThis.removeReviewer = ctx.get('permissionPresets').registerAuto(() => {})
      else return globalThis.removeReviewer()
    }, on)
  await switchReviewer(true)
  await dsh.fault('hold', { path: 'sessionController.create' })
  const reply = dsh.api.ask('execute', { review, route: 'fresh', options: { permission: 'auto' } })
  await dsh.fault('held')
  await switchReviewer(false)
  await dsh.fault('clear')
  expect([(await reply).failure, session.marker()]).toEqual([
    { code: 'permission-unavailable', detail: 'auto', retryable: true },
    '',
  ])

  await switchReviewer(true)
  const { sessionId } = await dsh.api.get('retry', { review })
  await expectRanOnce(session, sessionId)
  expect(session.sibling(sessionId).events('permission/preset').at(-1).data).toEqual({ preset: 'auto' })
  await switchReviewer(false)
})

test('a prompt that cannot be measured costs the estimate, not the fresh route', async () => {
  const { session, review } = await planned(dsh)
  await dsh.fault('fail', { path: 'agentPresets.acquireScope' })
  const { shown, contextTokens } = await dsh.api.get('preview', { review })
  expect(contextTokens).toBeNull()
  await dsh.api.get('execute', { review, route: 'fresh', shown })
  await expectRanFresh(session)
})

describe('among the listeners to a question', () => {
  test('a review that another plugin asks for passes untouched', async () => {
    const session = await dsh.session()
    const asked = dsh.inside(
      async (ctx, { id, plan }) => {
        const { signal } = new AbortController()
        const questions = [
          {
            id: 'theirs',
            question: 'Go?',
            detail: plan,
            options: [{ label: 'Yes' }],
            intent: { kind: 'plan-review', approve: 'Yes' },
          },
        ]
        return ctx.get('userQuestions').ask({ questions, agent: ctx.get('agents').get(id), signal })
      },
      { id: session.id, plan: PLAN },
    )
    await session.answer(['Yes'])
    expect(await asked).toEqual({ answers: [{ id: 'theirs', selected: ['Yes'] }] })
  })

  test('one that holds an answer back is not waited on for ever', async () => {
    await dsh.inside(ctx => {
      const held = new Promise(resolve => {
        globalThis.releaseAnswer = resolve
      })
      ctx.once('user-questions/request', (_request, next) => next().finally(() => held), { prepend: true })
    })
    const { session, review } = await planned(dsh)
    await session.approve()
    await sleep(50)
    expect((await dsh.api.ask('execute', { review, route: 'fresh' })).failure.code).toBe('turn-running')
    await dsh.inside(() => globalThis.releaseAnswer())
    await expectRanOnce(session)
  })
})

/**
 * These graft onto the running DSH what the source of other releases shows. They prove nothing about those releases.
 */
describe('as in other releases', () => {
  test('from 0.2.2, the agent owns its model', async () => {
    await dsh.inside(ctx => {
      let selection
      ctx.once(
        'agent/created',
        ({ agent }) => {
          agent.model = {
            current: () => selection,
            select: next => {
              selection = next
            },
          }
        },
        { prepend: true },
      )
    })
    const { session, review } = await planned(dsh)
    await dsh.fault('fail', { path: 'sessionController.selectModel' })
    expect((await dsh.api.get('execute', { review, route: 'in-place', model: PRO })).warnings).toEqual([])
    expect(await dsh.inside((ctx, id) => ctx.get('agents').get(id).model.current(), session.id)).toEqual({
      provider: PRO.provider,
      model: PRO.model,
      reasoningEffort: PRO.effort,
    })
    await expectRanOnce(session)
  })

  test('where only the changed sections of the prompt are appended, the estimate counts the prompt once', async () => {
    const { review } = await planned(dsh)
    const today = await dsh.api.get('estimate', { review })
    await dsh.inside(ctx => {
      globalThis.restore = ctx.get('systemPrompt').section({ name: 'plan:status', order: 501, text: '' })
    })
    const later = await dsh.api.get('estimate', { review })
    await dsh.inside(() => globalThis.restore())
    const { unchanged } = today.basis.inPlace
    expect(today.inPlace - unchanged).toBeGreaterThan(500)
    expect(later.inPlace - unchanged).toBeGreaterThan(0)
    expect(later.inPlace - unchanged).toBeLessThan(100)
  })

  test('a new session may get another id than the one asked for', async () => {
    const { session, review } = await planned(dsh)
    await dsh.inside(ctx => {
      const controller = ctx.get('sessionController')
      const { create } = controller
      controller.create = function (request) {
        controller.create = create
        return create.call(this, { ...request, sessionId: 'session-other' })
      }
    })
    expect((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId).toBe('session-other')
    await expectRanOnce(session, 'session-other')
  })

  test('a session in a log format before 0.2.1 is not touched', async () => {
    const { session, review } = await planned(dsh)
    await dsh.inside(ctx => {
      const controller = ctx.get('sessionController')
      const { resolveAgent } = controller
      controller.resolveAgent = async () => ({ agent: { session: { header: { version: 3 } } } })
      globalThis.restore = () => {
        controller.resolveAgent = resolveAgent
      }
    })
    const { failure } = await dsh.api.ask('execute', { review, route: 'compact', mode: 'instant' })
    await dsh.inside(() => globalThis.restore())
    expect(failure).toEqual({ code: 'unsupported-host', detail: 'session format 4' })
    await session.approve()
    await expectRanOnce(session)
  })
})
