import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { expectNotRun, expectRanOnce, occurrences } from '../dsh/outcome.ts'
import { PLAN, SUMMARY } from '../dsh/script.ts'

test('a plan is put off, talked about, run later and unpinned', async ({ app, model, session }) => {
  await session.plan()
  await app.openDialog(session)

  await test.step('Back to editing ends the review and returns to the composer', async () => {
    await app.button('back').click()
    await expect(app.dialog).toBeHidden()
    await expect(app.card).toBeHidden()
    await expect(app.composer).toBeEditable()
    await session.idle()
    await expectNotRun(session)
    expect(JSON.stringify(session.events('tool/result').at(-1))).toContain('dismissed the plan review')
  })

  await test.step('/great-plan waits for a running turn, and shows what the user said since', async () => {
    model.queue({ sessionId: session.id }, { text: 'Noted.' })
    const turn = model.hold({ sessionId: session.id })
    await session.send('Let me sleep on it.')
    await turn.reached
    writeFileSync(join(session.workspace.path, 'plan.md'), '# Another plan\n')
    for (const [line, code] of Object.entries({
      '/great-plan plan.md': 'file-not-opened',
      '/great-plan-execute': 'command-usage',
    })) {
      await app.type(line)
      await expect(app.problem(code)).toBeVisible()
      await app.page.keyboard.press('Escape')
    }
    await app.type('/great-plan')
    await expect(app.problem('turn-running')).toBeVisible()
    await expectNotRun(session)
    turn.release()
    await expect(app.dialog).toContainText('Let me sleep on it.')
    await app.button('execute').click()
    await expectRanOnce(session)
    await expect(app.button('options', app.header)).toBeHidden()
  })

  await test.step('the finished plan is unpinned from the Plan tab, and not from the header', async () => {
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
})

test('a review that a crash interrupted reopens from the header, and runs once though its tab closes', async ({
  app,
  dsh,
  model,
  session,
}) => {
  await session.plan()
  await dsh.restart('SIGKILL')
  await app.open(session)
  await app.button('options', app.header).click()
  await app.chooseModel('DeepSeek-V4-Pro', 'Max')
  const summary = model.hold({ kind: 'summary' })
  await app.button('compact').click()
  await summary.reached
  await app.page.close()
  expect(await session.standing()).toEqual({ state: 'working', stage: 'compacting' })
  summary.release()
  const first = await expectRanOnce(session)
  expect(first).toMatchObject({ model: PRO.model, effort: 'max', text: expect.stringContaining(SUMMARY) })
  expect(occurrences(first.text, PLAN)).toBe(1)
})
