import { executeCommand, hashPlan, readOutcome } from '../../host/client-contract.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { PLAN } from '../dsh/script.ts'
import { PRO } from '../dsh/choices.ts'
import { approvalIn, expectRanFresh, expectRanOnce, expectStillPending, permissionOf } from '../dsh/outcome.ts'

for (const [language, label] of [['en', 'Approve in new session'], ['zh', '批准并在新会话执行']] as const) {
  test.describe(`in ${language}`, () => {
    test.use({ language })

    test('one click runs the plan with the source\'s own choices and the saved switches', async ({ app, dsh, settings }) => {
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
  await expect(app.problem('plan-too-large')).toBeVisible()
  await expectStillPending(session)
})

test.describe('/great-plan-execute', () => {
  test('runs the named review once, however often it is sent', async ({ session }) => {
    const { sessionId, callId } = await session.plan()
    const line = executeCommand({ sessionId, callId, planHash: await hashPlan(PLAN) })
    const results = [...await Promise.all([session.command(line), session.command(line)]), await session.command(line)]
    const { target } = await expectRanFresh(session)
    expect(results.map(({ text }) => readOutcome(text))).toEqual(Array(3).fill({ ok: true, sessionId: target.id }))
  })

  test('accepts stray spaces and a hash in capitals', async ({ session }) => {
    const { sessionId, callId, planHash } = await session.plan()
    await session.command(`/great-plan-execute   ${sessionId}\u3000${callId}\r\n${planHash.toUpperCase()} `)
    await expectRanFresh(session)
  })

  test('refuses a review that is unnamed, altered or another session\'s', async ({ dsh, session }) => {
    const review = await session.plan()
    const other = await dsh.session()
    const lines = {
      '/great-plan-execute': 'command-usage',
      '/great-plan-execute yes please': 'command-usage',
      [executeCommand({ ...review, planHash: await hashPlan(`${PLAN} `) })]: 'plan-changed',
      [executeCommand(await other.plan())]: 'plan-changed',
    }
    for (const [line, code] of Object.entries(lines)) {
      expect(readOutcome((await session.command(line)).text)).toMatchObject({ ok: false, code })
    }
    await expectStillPending(session)
    await expectStillPending(other)
  })

  test('says where a natively approved plan runs', async ({ session }) => {
    const review = await session.plan()
    await session.approve()
    expect(readOutcome((await session.command(executeCommand(review))).text))
      .toMatchObject({ code: 'already-handled', sessionId: session.id })
    await expectRanOnce(session)
  })
})
