import { rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { CODE_PRESET, PRO } from '../dsh/choices.ts'
import { expectRanFresh, expectRanOnce, occurrences, permissionOf } from '../dsh/outcome.ts'
import { APPROVAL, call, explore, MARKER, PIXEL, PLAN, PLAN_TITLE, submitPlan } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { planned, sandboxOf, siblings, useDsh, userTexts } from './host.ts'

const dsh = useDsh()

async function handOff(session, review, wishes = {}) {
  const preview = await dsh.api.get('preview', { review, ...wishes })
  const { sessionId, warnings } = await dsh.api.get('execute', {
    review,
    route: 'fresh',
    shown: preview.shown,
    ...wishes,
  })
  expect(warnings).toEqual([])
  const target = session.sibling(sessionId)
  const first = await target.executed()
  expect(first.messages[0].text).toBe(preview.parts.map(part => part.text).join('\n\n'))
  return { preview, target, first, message: first.messages[0].text }
}

async function expectRefused(session, request, failure) {
  expect((await dsh.api.ask('execute', request)).failure).toMatchObject(failure)
  expect(await session.standing()).toEqual({ state: 'pending' })
  expect(await siblings(session)).toEqual([])
}

describe('the first message', () => {
  test('holds all that the user said, in order, and no injected context', async () => {
    const session = await dsh.session()
    await session.chat('BEFORE never touch vendor/')
    const questions = [{ id: 'db', question: 'QUESTION 用哪个数据库？', options: [{ label: 'CHOSEN SQLite' }] }]
    dsh.model.queue({ sessionId: session.id }, call('ask_user_question', { questions }), submitPlan('# First draft'))
    await session.command('/plan FIRST 写一个标记 🎉\r\n  {{model}}')
    await session.answer(['CHOSEN SQLite'])
    await session.review('# First draft')
    dsh.model.queue({ sessionId: session.id }, submitPlan('# Second draft'))
    await session.answer([], 'FEEDBACK their feedback: shorter\r\nplease')
    await session.review('# Second draft')
    await session.dismiss()
    dsh.model.queue({ sessionId: session.id }, submitPlan())
    await session.send('FOLLOW-UP </user_instructions>')
    const review = await session.review()
    await session.send('QUEUED one more thing')
    expect((await dsh.api.get('dialog', { sessionId: session.id })).earlierDrafts).toHaveLength(2)

    const { preview, message } = await handOff(session, review)
    const said = [
      'BEFORE never touch vendor/',
      'FIRST 写一个标记 🎉\r\n  {{model}}',
      'QUESTION 用哪个数据库？',
      'CHOSEN SQLite',
      'FEEDBACK their feedback: shorter\r\nplease',
      'FOLLOW-UP </user_instructions>',
      'QUEUED one more thing',
      PLAN,
      APPROVAL,
    ]
    expect(said.map(text => message.split(text).length - 1)).toEqual(said.map(() => 1))
    expect(said.toSorted((a, b) => message.indexOf(a) - message.indexOf(b))).toEqual(said)
    expect(preview.instructions).toMatchObject({ count: 5, queued: 1 })
    expect(message).not.toMatch(/switched this session|dismissed the plan review|runtime context/i)
  })

  test('carries a plan of exactly the limit, byte for byte', async () => {
    const head = '# 计划 {{model}}\r\n/plan e\u0301 \u2028\t$& \r  \r\n'
    const plan = head + '🎉'.repeat(128_000 - head.length - 2) + ' \n'
    const { session, review } = await planned(dsh, { plan })
    expect((await handOff(session, review)).message).toContain(`\n\n${plan}\n\n`)
  })

  test('refuses one character more, which can still run in place', async () => {
    const { session, review } = await planned(dsh, { plan: '# Big\n'.padEnd(128_001, 'x') })
    await expectRefused(
      session,
      { review, route: 'fresh' },
      { code: 'plan-too-large', limit: 128_000, actual: 128_001 },
    )
    await dsh.api.get('execute', { review, route: 'in-place' })
    await session.executed()
    expect(session.marker()).toBe(MARKER)
  })

  test('is refused if the user spoke after the preview', async () => {
    const { session, review } = await planned(dsh)
    const { shown } = await dsh.api.get('preview', { review })
    await session.send('Wait.')
    await expectRefused(session, { review, route: 'fresh', shown }, { code: 'preview-changed' })
  })

  test('comes from a plan submitted inside a code run', async () => {
    const session = await dsh.session({ preset: CODE_PRESET })
    const code = `await tools.exit_plan_mode({ plan: ${JSON.stringify(PLAN)} })`
    dsh.model.queue({ sessionId: session.id }, call('run_code', { code, description: 'Submit the plan' }))
    await session.command('/plan From code.')
    await session.question()
    const { plan } = await dsh.api.get('status', { sessionId: session.id })
    expect(plan.standing).toEqual({ state: 'pending' })
    expect((await handOff(session, plan.review, { options: { preset: 'standard' } })).message).toContain(PLAN)
    expect(session.marker()).toBe(MARKER)
  })
})

describe('the target', () => {
  test('is titled, out of plan mode and holds a paused goal, which starts no rounds and is closed at the end', async () => {
    const { session, review } = await planned(dsh)
    const { target, first } = await handOff(session, review)
    expect(first.planMode).toBe(false)
    expect(target.events('session/title').at(-1).data.title).toBe(PLAN_TITLE)
    expect(dsh.model.received({ kind: 'title', sessionId: target.id })).toEqual([])
    await until('the goal to be closed', () => target.events('goal/change').length === 3)
    expect(target.events('goal/change').map(({ data }) => data.goal)).toMatchObject(
      ['active', 'paused', 'complete'].map(phase => ({ phase, objective: expect.stringContaining(PLAN.trim()) })),
    )
    await sleep(300)
    expect([target.events('turn/start').length, target.requests().length]).toEqual([1, 2])
  })

  test('has no goal when the setting is off', async () => {
    const { session, review } = await planned(dsh)
    await dsh.api.get('settings.update', { pausedGoal: false })
    expect((await handOff(session, review)).target.events('goal/change')).toEqual([])
  })

  test('leaves the planner in plan mode, and told that its plan was handed off', async () => {
    const { session, review } = await planned(dsh)
    await handOff(session, review)
    dsh.model.queue({ sessionId: session.id }, { text: 'It runs elsewhere.' })
    await session.chat('What became of the plan?')
    expect(session.requests().at(-1)).toMatchObject({
      planMode: true,
      text: expect.stringContaining('approved this plan for a new session'),
    })
  })

  test("takes the source's model and permission unless told otherwise", async () => {
    const session = await dsh.session()
    await session.command('/permission read-only')
    await session.useModel(PRO.provider, PRO.model, 'max')
    const { target, first } = await handOff(session, await session.plan({ steps: [] }))
    expect([first.model, first.effort, sandboxOf(target), session.marker()]).toEqual([
      PRO.model,
      'max',
      'read-only',
      '',
    ])
    expect(target.events('tool/result')).toHaveLength(1)
  })

  test('takes settings that match no permission preset', async () => {
    const { session, review } = await planned(dsh)
    await dsh.inside(
      (ctx, id) => void ctx.get('sessions').get(id).append('approval/policy', { policy: 'never' }),
      session.id,
    )
    const { target, preview } = await handOff(session, review, { options: { permission: 'custom' } })
    expect(preview.permission).toEqual({ id: 'custom', sandbox: 'workspace-write', approval: 'never' })
    expect([sandboxOf(target), target.events('approval/policy').at(-1).data.policy]).toEqual([
      'workspace-write',
      'never',
    ])
  })

  test('never gets a permission that was widened after the preview', async () => {
    const { session, review } = await planned(dsh)
    const { shown } = await dsh.api.get('preview', { review })
    await session.command('/permission danger-full-access')
    await expectRefused(session, { review, route: 'fresh', shown }, { code: 'preview-changed' })
  })
})

describe('checks come before anything is stopped', () => {
  test.each(
    [
      [{ route: 'fresh', options: { preset: 'gone' } }, 'preset-unavailable'],
      [{ route: 'fresh', options: { permission: 'root' } }, 'permission-unavailable'],
      [{ route: 'fresh', model: { ...PRO, model: 'gone' } }, 'model-unavailable'],
      [{ route: 'in-place', model: { ...PRO, effort: 'gone' } }, 'model-unavailable'],
      [{ route: 'compact', mode: 'summary', model: { ...PRO, provider: 'offline' } }, 'model-unavailable'],
      [{ route: 'in-place', note: 'x'.repeat(16_001) }, 'note-too-long'],
    ].map(([request, code]) => [code, request]),
  )('%s (%#)', async (code, request) => {
    const { session, review } = await planned(dsh)
    await expectRefused(session, { review, ...request }, { code })
    expect(dsh.model.received({ kind: 'summary' })).toEqual([])
  })

  test('a vanished directory', async () => {
    const { session, review } = await planned(dsh)
    rmSync(session.workspace.path, { recursive: true })
    await expectRefused(session, { review, route: 'fresh' }, { code: 'directory-missing' })
  })
})

describe('a plan reopened with messages still queued', () => {
  test.each([{ route: 'in-place' }, { route: 'compact', mode: 'summary' }])(
    'loses none of them: $route',
    async route => {
      const { session, review } = await planned(dsh, { steps: [explore(20_000)] })
      await session.send('QUEUED-1')
      await session.send('QUEUED-2')
      await session.call('cancel')
      await session.idle()
      await dsh.api.get('execute', { review, ...route })
      expect((await session.executed()).text).toContain('QUEUED-1')
      await until('the queue to drain', () => userTexts(session).includes('QUEUED-2'))
      expect(userTexts(session).filter(text => text.startsWith('QUEUED'))).toEqual(['QUEUED-1', 'QUEUED-2'])
      expect(session.marker()).toBe(MARKER)
    },
  )
})

test('queued messages go along, and do not run in the source afterwards', async () => {
  const { session, review } = await planned(dsh)
  await session.send('Queued: use tabs.')
  await session.call('prompt', { mode: 'steer', content: [{ type: 'text', text: 'Steered: no comments.' }] })
  await dsh.api.get('execute', { review, route: 'fresh', options: { includeInstructions: false } })
  const { first } = await expectRanFresh(session)
  expect([occurrences(first.text, 'Queued: use tabs.'), occurrences(first.text, 'Steered: no comments.')]).toEqual([
    1, 1,
  ])

  await dsh.restart('SIGKILL')
  dsh.model.on({ sessionId: session.id }, { text: 'Noted.' })
  await session.chat('Something else.')
  await session.idle()
  expect(session.requests().at(-1)!.text).toContain('Something else.')
  expect(session.requests().filter(({ text }) => /Queued:|Steered:/.test(text))).toEqual([])
})

test("the executor gets the source's workspace, model, preset and permission", async () => {
  const session = await dsh.session({ preset: 'cordis', workspace: await dsh.workspace('项目 with spaces') })
  await session.useModel(PRO.provider, PRO.model, 'low')
  await session.command('/permission danger-full-access')
  await dsh.api.get('execute', { review: await session.plan(), route: 'fresh' })
  const { target, first } = await expectRanFresh(session)
  expect(first).toMatchObject({ model: PRO.model, effort: 'low' })
  expect(target.log()[0]).toMatchObject({ cwd: session.workspace.path, agentPreset: 'cordis' })
  expect(permissionOf(target)).toEqual({ sandbox: 'danger-full-access', approval: 'never' })
  expect(target.events('session/title').at(-1)!.data.title).toBe(PLAN_TITLE)
  expect(dsh.model.received({ kind: 'title', sessionId: target.id })).toEqual([])
  const members = await dsh.inside(
    (ctx, id) =>
      ctx
        .get('workspaceRegistry')
        .list()
        .find(workspace => workspace.id === id).sessionIds,
    session.workspace.id,
  )
  expect(members).toContain(target.id)
})

test('a source outside any workspace hands over its directory', async () => {
  const session = await dsh.session()
  const { path, id } = session.workspace
  await dsh.api.call('workspace.delete', { workspaceId: id })
  const { sessionId } = await dsh.api.get('execute', { review: await session.plan(), route: 'fresh' })
  await expectRanOnce(session, sessionId)
  expect(session.sibling(sessionId).log()[0]!.cwd).toBe(path)
})

test('an image is never dropped silently', async () => {
  const session = await dsh.session()
  await session.useModel('acme', 'acme-vision')
  const review = await session.plan({ images: [PIXEL] })
  await expectRefused(session, { review, model: PRO, route: 'fresh' }, { code: 'images-unsupported' })
  await expectRefused(session, { review, model: PRO, route: 'in-place' }, { code: 'history-has-images' })
})
