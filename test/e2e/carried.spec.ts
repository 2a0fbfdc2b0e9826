import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from '../dsh/fixtures.ts'
import { PLAN, PLAN_TITLE } from '../dsh/script.ts'
import { PRO, refusal } from '../dsh/choices.ts'
import { approvalIn, expectNotRun, expectRanFresh, expectRanOnce, occurrences, permissionOf } from '../dsh/outcome.ts'

const PIXEL = {
  mediaType: 'image/png',
  name: 'sketch.png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
}

test('queued messages go along, and do not run in the source afterwards', async ({ dsh, model, session }) => {
  const review = await session.plan()
  await session.send('Queued: use tabs.')
  await session.call('prompt', { mode: 'steer', content: [{ type: 'text', text: 'Steered: no comments.' }] })
  await dsh.api.get('execute', { review, route: 'fresh', options: { includeInstructions: false } })
  const { first } = await expectRanFresh(session)
  expect([occurrences(first.text, 'Queued: use tabs.'), occurrences(first.text, 'Steered: no comments.')]).toEqual([1, 1])

  await dsh.restart('SIGKILL')
  model.on({ sessionId: session.id }, { text: 'Noted.' })
  await session.chat('Something else.')
  await session.idle()
  expect(session.requests().at(-1)!.text).toContain('Something else.')
  expect(session.requests().filter(({ text }) => /Queued:|Steered:/.test(text))).toEqual([])
})

test.describe('an image attached in plan mode', () => {
  test.beforeEach(async ({ session }) => {
    await session.useModel('acme', 'acme-vision')
    await session.plan({ images: [PIXEL] })
  })

  test('appears in the preview and reaches the executor', async ({ app, session }) => {
    await app.openDialog(session)
    await app.openPreview()
    await expect(app.dialog.getByRole('img', { name: PIXEL.name })).toHaveJSProperty('naturalWidth', 1)
    await app.confirmPreview()
    const { first } = await expectRanFresh(session)
    expect(first.model).toBe('acme-vision')
    expect(approvalIn(first).images).toEqual([PIXEL.data])
  })

  test('can be left out for a text-only model, after a warning', async ({ app, session }) => {
    await app.openDialog(session)
    await app.chooseModel('DeepSeek-V4-Pro')
    await app.openPreview()
    await expect(app.problem('images-unsupported')).toBeVisible()
    await expect(app.button('confirmFresh')).toBeDisabled()
    await app.dialog.getByRole('switch', { name: 'Images' }).click()
    await app.confirmPreview()
    const { first } = await expectRanFresh(session)
    expect([first.model, approvalIn(first).images]).toEqual([PRO.model, []])
  })

  test('is never dropped silently', async ({ dsh, session }) => {
    const request = { review: await session.review(), model: PRO }
    expect(await dsh.api.ask('execute', { ...request, route: 'fresh' })).toMatchObject(refusal('images-unsupported'))
    expect(await dsh.api.ask('execute', { ...request, route: 'in-place' })).toMatchObject(refusal('history-has-images'))
    await expectNotRun(session)
    expect(await session.standing()).toEqual({ state: 'pending' })
  })
})

test('the executor gets the source\'s workspace, model, preset and permission', async ({ dsh, model }) => {
  const session = await dsh.session({ preset: 'cordis', workspace: await dsh.workspace('项目 with spaces') })
  await session.useModel(PRO.provider, PRO.model, 'low')
  await session.command('/permission danger-full-access')
  await dsh.api.get('execute', { review: await session.plan(), route: 'fresh' })
  const { target, first } = await expectRanFresh(session)
  expect(first).toMatchObject({ model: PRO.model, effort: 'low' })
  expect(target.log()[0]).toMatchObject({ cwd: session.workspace.path, agentPreset: 'cordis' })
  expect(permissionOf(target)).toEqual({ sandbox: 'danger-full-access', approval: 'never' })
  expect(target.events('session/title').at(-1)!.data.title).toBe(PLAN_TITLE)
  expect(model.received({ kind: 'title', sessionId: target.id })).toEqual([])
  const { items } = await dsh.api.call('workspace.list')
  expect(items.find((item: any) => item.workspaceId === session.workspace.id).sessionIds).toContain(target.id)
})

test('a source outside any workspace hands over its directory', async ({ dsh, session: neighbour }) => {
  const { path, id } = neighbour.workspace
  await dsh.api.call('workspace.delete', { workspaceId: id })
  const { sessionId } = await dsh.api.get('execute', { review: await neighbour.plan(), route: 'fresh' })
  await expectRanOnce(neighbour, sessionId)
  expect(neighbour.sibling(sessionId).log()[0]!.cwd).toBe(path)
})

test('a read-only source gives a read-only executor, which cannot write', async ({ dsh, session }) => {
  await session.command('/permission read-only')
  const { sessionId } = await dsh.api.get('execute', { review: await session.plan(), route: 'fresh' })
  const target = session.sibling(sessionId)
  await target.executed()
  expect(permissionOf(target)).toEqual({ sandbox: 'read-only', approval: 'ask' })
  expect(target.events('tool/result')).toHaveLength(1)
  expect(session.marker()).toBe('')
})

test('the dialog shows the permission, and a change applies to the executor alone', async ({ app, session }) => {
  await session.command('/permission read-only')
  await session.plan()
  await app.openDialog(session)
  await app.openPreview()
  await expect(app.select('Permission')).toHaveValue('read-only')
  await app.select('Permission').selectOption('workspace-write')
  await app.confirmPreview()
  const { target } = await expectRanFresh(session)
  expect([permissionOf(session).sandbox, permissionOf(target).sandbox]).toEqual(['read-only', 'workspace-write'])
})

for (const pausedGoal of [true, false]) {
  test(`the plan is ${pausedGoal ? 'a paused goal, which starts no rounds' : 'no goal when that is off'}`, async ({ dsh, session, settings }) => {
    await settings({ pausedGoal })
    await dsh.api.get('execute', { review: await session.plan(), route: 'fresh' })
    const { target } = await expectRanFresh(session)
    await sleep(500)
    expect(target.events('turn/start')).toHaveLength(1)
    expect(target.requests()).toHaveLength(2)
    const goal = target.events('goal/change').at(-1)?.data.goal
    expect(goal && [goal.phase, goal.objective]).toEqual(pausedGoal ? ['paused', PLAN.trim()] : undefined)
  })
}

for (const [language, toTarget, toSource] of [
  ['en', 'Open session', 'Open the planning session'],
  ['zh', '打开会话', '打开规划会话'],
] as const) {
  test.describe(`in ${language}`, () => {
    test.use({ language })

    test('the two sessions link to each other, also after a crash', async ({ app, dsh, session }) => {
      await dsh.api.get('execute', { review: await session.plan(), route: 'fresh' })
      const { target } = await expectRanFresh(session)
      await dsh.restart('SIGKILL')
      await app.open(session)
      await app.page.getByRole('button', { name: toTarget }).last().click()
      await expect.poll(() => app.currentSessionId()).toBe(target.id)
      await app.page.getByRole('button', { name: toSource }).last().click()
      await expect.poll(() => app.currentSessionId()).toBe(session.id)
      await expect(app.page.getByText('great-plan/1')).toHaveCount(0)
    })
  })
}
