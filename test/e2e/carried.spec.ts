import { PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectRanFresh, permissionOf } from '../dsh/outcome.ts'
import { PIXEL } from '../dsh/script.ts'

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

test('the two sessions link to each other, also after a crash', async ({ app, dsh, session }) => {
  await dsh.api.get('execute', { review: await session.plan(), route: 'fresh' })
  const { target } = await expectRanFresh(session)
  await dsh.restart('SIGKILL')
  await app.open(session)
  await app.button('openExecutor', app.header).click()
  await expect.poll(() => app.currentSessionId()).toBe(target.id)
  await app.button('openPlanner', app.header).click()
  await expect.poll(() => app.currentSessionId()).toBe(session.id)
  await expect(app.page.getByText('great-plan/1')).toHaveCount(0)
})
