import { readFileSync } from 'node:fs'
import { PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectNotRun, expectRanFresh, expectRanOnce, occurrences } from '../dsh/outcome.ts'
import { PLAN, SUMMARY } from '../dsh/script.ts'

test('/great-plan reopens a dismissed review and shows what the user said since', async ({ app, model, session }) => {
  await session.plan()
  await session.dismiss()
  model.queue({ sessionId: session.id }, { text: 'Noted.' })
  await session.chat('Let me sleep on it.')
  await app.open(session)
  await app.type('/great-plan')
  await expect(app.dialog).toContainText('Let me sleep on it.')
  await app.button('execute').click()
  await expectRanOnce(session)
  await expect(app.button('options', app.header)).toBeHidden()
})

test('while a turn is running the dialog says why nothing can start, until it ends', async ({
  app,
  model,
  session,
}) => {
  await session.plan()
  await session.dismiss()
  model.queue({ sessionId: session.id }, { text: 'Noted.' })
  const turn = model.hold({ sessionId: session.id })
  await session.send('One more thing.')
  await turn.reached
  await app.open(session)
  await app.type('/great-plan')
  await expect(app.problem('turn-running')).toBeVisible()
  await expectNotRun(session)

  turn.release()
  await app.button('execute').click()
  await expectRanOnce(session)
})

test('a plan that already ran cannot run again, and links to where it did', async ({ app, dsh, session }) => {
  await dsh.api.get('execute', { review: await session.plan(), route: 'fresh' })
  const { target } = await expectRanFresh(session)
  await app.open(session)
  await app.type('/great-plan')
  await expect(app.button('openExecutor')).toBeVisible()
  await expect(app.button('execute').and(app.page.locator(':enabled'))).toHaveCount(0)
  await app.button('openExecutor').click()
  await expect.poll(() => app.currentSessionId()).toBe(target.id)
})

test('/great-plan says so when the session has no plan', async ({ app, session }) => {
  await app.open(session)
  // DSH draws no card in a session that has had no turn.
  await app.type('/great-plan')
  await expect(app.problem('no-plan')).toBeVisible()
  await expect(app.dialog.getByRole('button', { name: 'Try again' })).toBeHidden()
  await app.page.keyboard.press('Escape')
  await session.chat('Hello.')
  await app.type('/great-plan')
  await expect(app.dialog).toContainText('No file here looks like a plan.')
  await expect(app.page.locator('[data-great-plan-card]').last()).toContainText('This session has no plan yet.')
})

test('the plan and the first message can be copied and downloaded as Markdown', async ({
  app,
  context,
  page,
  session,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const plan = '# ../修复: a/b\n\n正文 🙂\n'
  await session.plan({ plan })
  await app.openDialog(session)

  async function expectExported(what: string, text: string) {
    await app.dialog.getByRole('button', { name: `Copy ${what}` }).click()
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(text)
    const downloading = page.waitForEvent('download')
    await app.dialog.getByRole('button', { name: `Download ${what}` }).click()
    const download = await downloading
    expect(download.suggestedFilename()).toMatch(/^[^./][^/]*\.md$/)
    expect(readFileSync(await download.path(), 'utf8')).toBe(text)
  }
  await expectExported('plan', plan)
  await app.openPreview()
  await expectExported('message', (await app.firstMessage.textContent())!)
})

test('a review that a crash interrupted reopens from the header and runs once', async ({ app, dsh, session }) => {
  await session.plan()
  await dsh.restart('SIGKILL')
  await app.open(session)
  await app.button('options', app.header).click()
  await app.chooseModel('DeepSeek-V4-Pro', 'Max')
  await app.button('compact').click()
  const first = await expectRanOnce(session)
  expect(first).toMatchObject({ model: PRO.model, effort: 'max', text: expect.stringContaining(SUMMARY) })
  expect(occurrences(first.text, PLAN)).toBe(1)
})
