import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectRanFresh, permissionOf } from '../dsh/outcome.ts'
import { PIXEL } from '../dsh/script.ts'

test('an image and a permission go to a fresh session, and the two sessions link to each other after a crash', async ({
  app,
  dsh,
  session,
}) => {
  await session.useModel('acme', 'acme-vision')
  await session.command('/permission read-only')
  await session.plan({ images: [PIXEL] })
  await app.openDialog(session)
  await app.openPreview()
  await expect(app.dialog.getByRole('img', { name: PIXEL.name })).toHaveJSProperty('naturalWidth', 1)
  await expect(app.select('Permission')).toHaveValue('read-only')
  await app.select('Permission').selectOption('workspace-write')
  await app.confirmPreview()
  const { target, first } = await expectRanFresh(session)
  expect(first.model).toBe('acme-vision')
  expect(approvalIn(first).images).toEqual([PIXEL.data])
  expect([permissionOf(session).sandbox, permissionOf(target).sandbox]).toEqual(['read-only', 'workspace-write'])

  await dsh.restart('SIGKILL')
  await app.open(session)
  await app.button('openExecutor', app.header).click()
  await expect.poll(() => app.currentSessionId()).toBe(target.id)
  await app.button('openPlanner', app.header).click()
  await expect.poll(() => app.currentSessionId()).toBe(session.id)
  await expect(app.page.getByText('great-plan/1')).toHaveCount(0)

  await test.step('the plan cannot run again, and its dialog links to where it did', async () => {
    await app.type('/great-plan')
    await expect(app.button('openExecutor')).toBeVisible()
    await expect(app.button('execute').and(app.page.locator(':enabled'))).toHaveCount(0)
    await app.button('openExecutor').click()
    await expect.poll(() => app.currentSessionId()).toBe(target.id)
  })
})
