import { PRO } from '../dsh/choices.ts'
import { testPlugin } from '../dsh/dsh.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { approvalIn, expectRanFresh, expectRanOnce, permissionOf } from '../dsh/outcome.ts'

test.describe('in Chinese', () => {
  test.use({ language: 'zh' })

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
    await expect(app.button('oneClick', app.card)).toHaveText('批准并在新会话执行')
    await app.button('oneClick', app.card).dblclick()

    const { target, first } = await expectRanFresh(session)
    expect(first).toMatchObject({ model: PRO.model, effort: 'low' })
    expect(approvalIn(first).text).not.toContain('Plan the marker.')
    expect(target.log()[0]!.agentPreset).toBe('cordis')
    expect(permissionOf(target)).toEqual(permissionOf(session))
    await expect.poll(() => app.currentSessionId()).toBe(target.id)
  })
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
