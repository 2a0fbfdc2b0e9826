import { execFileSync } from 'node:child_process'
import { App } from '../dsh/app.ts'
import { CREATE, NATIVE_BUTTONS, PLANNER_NAME, PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import type { ModelRequest, Reply, ScriptedModel } from '../dsh/model.ts'
import { call, DONE, MARKER, PLAN_TITLE, startsExecution, submitPlan } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'
import { PlanTab } from './plan-tab.ts'

const planOf = (...titles: string[]) => `# Build the shop

Leave \`README.md\` in English.

${titles.map((title, index) => `## Phase ${index + 1}: ${title}\n\nWrite \`src/${title.toLowerCase()}.ts\`.\n`).join('\n')}`

const finish = (notes: string, status = 'done') => call('finish_phase', { status, notes })
const write = (path: string, content: string) => call('write', { file_path: path, content })
const todos = (...statuses: string[]) =>
  call('todo_write', { todos: statuses.map((status, index) => ({ content: `Step ${index + 1}`, status })) })

type Step = Reply | Promise<Reply>

/** Scripts each executor in the order in which they start. Returns their first requests, as they come. */
function executors(model: ScriptedModel, ...scripts: Step[][]): ModelRequest[] {
  const firsts: ModelRequest[] = []
  model.on({ planMode: false }, request => {
    if (startsExecution(request)) firsts.push(request)
    return (
      scripts[firsts.findIndex(({ sessionId }) => sessionId === request.sessionId)]?.shift() ?? { text: 'That is all.' }
    )
  })
  return firsts
}

/** A reply that the model takes its time over. */
function held(reply: Reply) {
  const { promise, resolve } = Promise.withResolvers<Reply>()
  return Object.assign(promise, { release: () => resolve(reply) })
}

async function runInPhases(session: Session, titles: string[], automatic = false) {
  const review = await session.plan({ plan: planOf(...titles) })
  await session.dsh.api.get('execute', { review, route: 'fresh', phases: titles.map((_, index) => [index]), automatic })
}

/** As a preview shows it: the user's message, and then ours on the earlier work. */
const messageOf = (request: ModelRequest | undefined) =>
  request?.messages
    .map(({ text }) => text)
    .filter(text => text.includes('# Build the shop') || text.startsWith('This is from Great Plan'))
    .join('\n\n')

test('a plan runs phase by phase as previewed, and its result goes back to the planner', async ({
  app,
  model,
  session,
}) => {
  execFileSync('git', ['init', '--quiet'], { cwd: session.workspace.path })
  const report = 'The store is in <img src=x> **{{title}}**.'
  const working = held(write('src/store.ts', 'one\ntwo\n'))
  const firsts = executors(
    model,
    [todos('completed', 'in_progress'), working, finish(report)],
    [write('src/cart.ts', 'one\n'), write('notes <b>.txt', 'one\ntwo\nthree\n'), finish('The cart adds up.')],
    [finish('Nothing to do.')],
  )
  const tab = new PlanTab(app)
  await session.plan({ plan: planOf('Store', 'Cart', 'Checkout', 'Release', 'Search') })
  await app.openDialog(session)

  await test.step('the preview divides the plan', async () => {
    await app.openPreview()
    const phased = app.dialog.getByRole('switch', { name: 'Run phase by phase' })
    await expect(phased).not.toBeChecked()
    await phased.check()
    await expect(app.dialog.getByRole('switch', { name: 'Continue automatically' })).not.toBeChecked()
    await app.dialog.getByRole('button', { name: 'Merge with previous phase: “Phase 3: Checkout”' }).click()
    await app.dialog.getByRole('checkbox', { name: 'Phase 4: Release', exact: true }).uncheck()
    await app.unfoldMessage()
    await app.select('Phase to preview').selectOption({ label: 'Phase 2: Cart + Phase 3: Checkout' })
    await expect(app.firstMessage.locator('[data-part=phase]')).toContainText(/2–3\/5.*Cart.*Checkout.*Release/s)
    await app.expectAccessible()
    await app.select('Phase to preview').selectOption({ index: 0 })
    const shown = await app.confirmPreview()
    await expect.poll(() => messageOf(firsts[0])).toBe(shown)
  })

  await test.step('the header and the tab follow the executor', async () => {
    await tab.button('Phase 1 of 5 running', app.header).click()
    await expect(tab.phases).toHaveText([
      /1\/5 Store.*Running/,
      /2–3\/5 Cart \+ Checkout.*Waiting/,
      /5\/5 Search.*Waiting/,
    ])
    await expect(tab.phases.first()).toContainText(new RegExp(`${PLANNER_NAME}.*1 of 2 to-dos.*Step 2`))
    working.release()
    await expect(tab.phases.first().getByRole('group', { name: 'Executor’s report' })).toContainText(report)
    await expect(tab.button('Start next phase', app.page)).toBeEnabled()
    await app.expectAccessible(tab.body)
    expect(firsts).toHaveLength(1)
  })

  await test.step('the next phase takes another model and a note', async () => {
    await tab.button('Model and note…').click()
    await tab.dialog.getByRole('option', { name: 'DeepSeek-V4-Pro' }).click()
    await tab.dialog.getByRole('textbox', { name: app.word('note') }).fill('Round to cents.')
    const message = tab.dialog.getByRole('region', { name: 'First message' })
    await expect(message).toContainText('Round to cents.')
    await app.expectAccessible(tab.dialog)
    const shown = await message.textContent()
    await tab.button('Start next phase', tab.dialog).click()
    await expect.poll(() => messageOf(firsts[1])).toBe(shown)
    expect(shown).toContain(report)
    expect(firsts[1]!.model).toBe(PRO.model)
  })

  await test.step('from a finished executor, one button leads on, once', async () => {
    await tab.button('Open the session: 2–3/5 Cart + Checkout').click()
    await expect.poll(() => app.currentSessionId()).toBe(firsts[1]!.sessionId)
    await tab.button('Start next phase', app.header).dblclick()
    await expect(tab.button('All phases done', app.header)).toBeVisible()
    await expect.poll(() => app.currentSessionId()).toBe(firsts[2]!.sessionId)
    expect(firsts.map(({ model: name }) => name).slice(1)).toEqual([PRO.model, PRO.model])
  })

  await test.step('the result stands against the plan', async () => {
    await tab.show()
    await expect(tab.files('Changed, named in the plan')).toHaveText([
      'src/cart.ts New +1 −0',
      'src/store.ts New +2 −0',
    ])
    await expect(tab.files('Changed, not in the plan')).toHaveText(['notes <b>.txt New +3 −0'])
    await expect(tab.files('In the plan, not changed')).toHaveText(['README.md', 'src/checkout.ts', 'src/search.ts'])
    await expect(tab.files('Only in phases outside this run')).toHaveText(['src/release.ts'])
  })

  await test.step('the planner gets the previewed message, and its follow-up is an ordinary review', async () => {
    model.queue({ sessionId: session.id }, submitPlan('# Finish the checkout\n\nWrite it.\n'))
    await tab.button('Review with planner').click()
    // A question outlasts its dialog.
    await tab.dialog.getByRole('textbox', { name: 'Your own question' }).fill('Is <b>rounding</b> right?')
    await app.page.keyboard.press('Escape')
    await tab.button('Review with planner').click()
    await expect(tab.dialog).toContainText(`The planner reads it on ${PLANNER_NAME}`)
    const message = tab.dialog.getByRole('region', { name: 'Message to the planner' })
    await expect(message).toContainText('Is <b>rounding</b> right?')
    await app.expectAccessible(tab.dialog)
    const shown = await message.textContent()
    expect(shown).toMatch(/The cart adds up\..*src\/checkout\.ts/s)
    await tab.button('Send to planner', tab.dialog).click()
    await expect(app.button('options', app.card)).toBeVisible()
    expect(await app.currentSessionId()).toBe(session.id)
    expect(
      session
        .requests()
        .at(-1)!
        .messages.filter(({ text }) => text === shown),
    ).toHaveLength(1)
  })
})

test('a run that cannot go on says why, and every way on works', async ({ app, fault, model, session }) => {
  const firsts = executors(
    model,
    [finish('There is no database.', 'blocked'), { text: 'Stuck.' }, finish('SQLite will do.')],
    [{ text: 'Which currency?' }],
    [{ error: { status: 400, message: 'Insufficient balance' } }],
    [held({ text: 'Never said.' })],
  )
  const tab = new PlanTab(app)
  await runInPhases(session, ['Store', 'Cart', 'Checkout', 'Release'], true)
  await app.open(session)
  await tab.button('Phase 1 of 4 blocked', app.header).click()
  await expect(tab.body).toContainText(/The executor is blocked.*There is no database\./s)
  await app.expectAccessible(tab.body)

  await tab.button('Go on in that session').click()
  await expect.poll(() => app.currentSessionId()).toBe(firsts[0]!.sessionId)
  await app.type('Use SQLite.')
  await tab.button('Phase 2 of 4 needs you', app.header).click()
  await expect(tab.body).toContainText(/without a report.*Which currency\?/s)

  await tab.body.getByRole('switch', { name: 'Continue automatically' }).uncheck()
  await tab.button('Redo phase…').click()
  await expect(tab.dialog).toContainText('The earlier changes are still in the directory')
  await tab.button('Redo phase', tab.dialog).click()
  await expect(tab.body).toContainText('Insufficient balance')
  await expect(tab.button('Attempt 1')).toBeVisible()

  await tab.button('Mark done').press('Enter')
  await expect(tab.phases.nth(1)).toContainText('Marked done')
  await expect(tab.body.getByRole('heading', { level: 2, name: 'Build the shop' })).toBeFocused()

  // A note outlasts its dialog, and a hand-off that stalls.
  await tab.button('Model and note…').click()
  await tab.dialog.getByRole('textbox', { name: app.word('note') }).fill('Cards only.')
  await app.page.keyboard.press('Escape')
  await fault('fail', CREATE)
  await tab.button('Start next phase').click()
  await expect(tab.body.locator('[data-code=create-failed]')).toHaveCount(1)
  await fault('clear')
  await tab.button('Retry').click()
  await expect.poll(() => messageOf(firsts[3])).toContain('Cards only.')

  await tab.button('End the run…').click()
  await tab.button('End the run', tab.dialog).click()
  await expect(tab.button('Run ended early', app.header)).toBeVisible()
  await expect.poll(() => firsts[3]!.aborted).toBe(true)
  await expect(tab.button('Start next phase', app.page)).toBeHidden()
  expect(firsts).toHaveLength(4)
})

test('the tab leads from no plan to a run in place, and keeps that run beside another', async ({
  app,
  model,
  session,
}) => {
  const tab = new PlanTab(app)
  await session.chat('Hello.')
  await app.open(session)
  await tab.show()
  await expect(tab.body).toContainText('This session has no plan yet. Ask for one with /plan.')

  await session.plan()
  await expect(tab.body).toContainText('The workspace has no marker yet.')
  await tab.button('Choose how to run it…').click()
  await app.button('execute').click()
  await expect(tab.phases).toHaveText([new RegExp(`In place.*Done.*${PLANNER_NAME}.*${DONE}`)])

  await tab.button('Run again…').click()
  await expect(tab.dialog).toContainText('The earlier changes are still in the directory')
  await tab.dialog.getByRole('option', { name: 'DeepSeek-V4-Pro' }).click()
  expect(session.marker()).toBe(MARKER)
  await tab.button('Run again', tab.dialog).click()
  await expect(tab.phases).toHaveText([/Fresh session.*Done.*DeepSeek-V4-Pro/])
  expect(session.marker()).toBe(MARKER + MARKER)
  expect(model.received({ model: PRO.model }).filter(startsExecution)).toHaveLength(1)

  await tab.body
    .getByRole('combobox', { name: 'Run to show' })
    .selectOption({ label: `Run 1 · Run finished · ${PLAN_TITLE}` })
  await expect(tab.phases).toHaveText([/In place/])
  await expect(tab.button('Run again…')).toBeHidden()
})

test("the header follows a run by DSH's own Approve, and no newer plan hides an unfinished run", async ({
  app,
  model,
  session,
}) => {
  const working = held(write('marker.txt', MARKER))
  executors(model, [finish('The store is there.')], [working])
  await runInPhases(session, ['Store', 'Cart'])
  await session.plan()
  const tab = new PlanTab(app)
  await app.open(session)
  await expect(app.button('options', app.page)).toHaveCount(1)
  expect((await app.card.getByRole('button').allInnerTexts()).toSorted()).toEqual(
    [...NATIVE_BUTTONS, 'Execution options'].toSorted(),
  )
  await app.button('approve', app.card).click()
  await tab.button('Plan running', app.header).click()
  await expect(tab.body).toContainText('Another run is unfinished: Build the shop · Phase 2 of 2 is next')
  working.release()
  await expect(tab.button('Phase 2 of 2 is next', app.header)).toBeVisible()
  await expect(tab.phases).toHaveText([/In place.*Done/])
  expect(session.marker()).toBe(MARKER)
  await tab.button('Show it').click()
  await expect(tab.phases).toHaveText([/Done.*The store is there/s, /Waiting/])
})

test('two tabs follow a run without polling, and through a crash', async ({ app, context, dsh, model, session }) => {
  const second = held(finish('The cart adds up.'))
  const firsts = executors(model, [finish('The store is there.')], [second], [held({ text: 'Never said.' })])
  await runInPhases(session, ['Store', 'Cart', 'Checkout', 'Release'])
  const [tab, other] = [new PlanTab(app), new PlanTab(new App(await context.newPage()))]
  for (const each of [tab, other]) {
    await each.app.open(session)
    await each.show()
  }
  await tab.body.getByRole('switch', { name: 'Continue automatically' }).check()
  await expect(other.phases.nth(1)).toContainText('Running')
  await expect(other.body.getByRole('switch', { name: 'Continue automatically' })).toBeChecked()

  await expect.poll(() => firsts).toHaveLength(2)
  const requests: string[] = []
  other.app.page.on('request', request => request.url().includes('great-plan') && requests.push(request.url()))
  // The phase's start may still be on its way, but a page that polled would never fall silent.
  await expect(async () => {
    requests.length = 0
    await other.app.page.waitForTimeout(3000)
    expect(requests).toEqual([])
  }).toPass({ timeout: 15_000 })

  second.release()
  await expect.poll(() => firsts).toHaveLength(3)
  await dsh.stop('SIGKILL')
  await expect(other.body).toContainText('DSH does not answer')
  await dsh.start()
  for (const each of [tab, other]) {
    await expect(each.body).toContainText('DSH stopped while the executor was at work.', { timeout: 30_000 })
    await expect(each.phases).toHaveText([/Done/, /Done/, /Interrupted/, /Waiting/])
    await expect(each.body.getByRole('switch', { name: 'Continue automatically' })).not.toBeChecked()
    await expect(each.body).not.toContainText('DSH does not answer')
  }
  expect(firsts).toHaveLength(3)
})

test.describe('in Chinese, dark and narrow', () => {
  test.use({ language: 'zh', colorScheme: 'dark', viewport: { width: 360, height: 740 } })

  test('fifty phases fit, with the next step in view', async ({ app, model, session }) => {
    executors(model, [write(`src/${'很长的目录名/'.repeat(8)}文件.ts`, 'one\n'), finish('x'.repeat(8000))])
    await runInPhases(
      session,
      Array.from({ length: 50 }, (_, index) => `Module${index}`),
    )
    const tab = new PlanTab(app)
    await app.open(session)
    await expect(tab.button('开始下一阶段', app.header)).toBeInViewport({ ratio: 1 })
    await tab.show()
    await expect(tab.button('开始下一阶段')).toBeInViewport({ ratio: 1 })
    await expect(tab.body.getByRole('switch', { name: '自动继续' })).toBeVisible()
    await expect(tab.files('计划外的改动')).toHaveCount(1)
    await expect(tab.files('计划提到且已改动')).toHaveCount(0)
    await expect(tab.files('计划提到，但看不到是否改动')).toHaveCount(10)
    for (const name of ['请规划者复查', '再次执行…']) await expect(tab.button(name)).toBeVisible()
    await tab.button('显示全部 50 项').click()
    await expect(tab.phases).toHaveCount(50)
    expect(await tab.body.evaluate(body => body.scrollWidth - body.clientWidth)).toBe(0)
    await app.expectAccessible(tab.body)
  })
})
