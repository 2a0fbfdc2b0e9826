import { PRO } from '../dsh/choices.ts'
import { testPlugin } from '../dsh/dsh.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectRanFresh, expectRanOnce, expectStillPending, permissionOf } from '../dsh/outcome.ts'
import { PLAN } from '../dsh/script.ts'

for (const [language, label] of [
  ['en', 'Approve in new session'],
  ['zh', '批准并在新会话执行'],
] as const) {
  test.describe(`in ${language}`, () => {
    test.use({ language })

    test("one click runs the plan with the source's own choices and the saved switches", async ({
      app,
      dsh,
      settings,
    }) => {
      await settings({ oneClick: true, includeInstructions: false })
      const session = await dsh.session({ preset: 'cordis' })
      await session.useModel(PRO.provider, PRO.model, 'low')
      await session.command('/permission danger-full-access')
      await session.plan()
      await app.open(session)
      await expect(app.button('oneClick', app.card)).toHaveText(label)
      await app.button('oneClick', app.card).dblclick()

      const { target, first } = await expectRanFresh(session)
      expect(first).toMatchObject({ model: PRO.model, effort: 'low' })
      expect(approvalIn(first).text).not.toContain('Plan the marker.')
      expect(target.log()[0]!.agentPreset).toBe('cordis')
      expect(permissionOf(target)).toEqual(permissionOf(session))
      await expect.poll(() => app.currentSessionId()).toBe(target.id)
    })
  })
}

test('a failure of the one-click entry is shown', async ({ app, session, settings }) => {
  await settings({ oneClick: true })
  await session.plan({ plan: `# Long\n\n${'word '.repeat(26_000)}` })
  await app.open(session)
  await app.button('oneClick', app.card).click()
  await expect(app.problem('plan-too-large')).toContainText('128,000')
  await expectStillPending(session)
})

test('opening a session costs at most one request, and nothing polls', async ({ app, session }) => {
  await session.plan()
  const requests: string[] = []
  app.page.on('request', request => {
    if (request.url().includes('/great-plan/')) requests.push(request.url().split('/').at(-1)!)
  })
  await app.page.clock.install()
  await app.open(session)
  await expect(app.button('options', app.card)).toBeVisible()
  await app.page.clock.fastForward('10:00')
  await app.page.waitForTimeout(500)
  // The others are sent for the page, not for a session.
  expect(requests.filter(name => name !== 'language' && name !== 'plans.watch')).toEqual(['status'])
  expect(requests.filter(name => name === 'plans.watch').length).toBeLessThanOrEqual(3)
})

test('once the run has finished, the plan is unpinned from the Plan tab and not from the header', async ({
  app,
  dsh,
  session,
}) => {
  await dsh.api.get('execute', { review: await session.plan(), route: 'in-place' })
  await expectRanOnce(session)
  await app.open(session)
  const release = app.page.getByRole('button', { name: 'Unpin the plan' })
  const finished = app.header.getByRole('button', { name: 'Run finished' })
  await expect(finished).toBeVisible()
  await expect(release).toBeHidden()
  await finished.click()
  await release.click()
  await expect(release).toBeHidden()
  expect(await session.command('/compact')).toMatchObject({ kind: 'success' })
  await session.chat('Go on.')
  expect(session.requests().at(-1)!.text).not.toContain(PLAN)
})

test('when another plugin replaces the card, the entry is in the session header', async ({ app, ownDsh }) => {
  const session = await (await ownDsh({ plugins: [testPlugin('other-card')] })).session()
  await session.plan()
  await app.open(session)
  await expect(app.page.getByText('A card from another plugin')).toBeVisible()
  await app.button('options', app.header).click()
  await app.button('execute').click()
  await expectRanOnce(session)
})
