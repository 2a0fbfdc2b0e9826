import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { App } from '../dsh/app.ts'
import { expect, test } from '../dsh/fixtures.ts'
import {
  approvalIn,
  expectNotRun,
  expectRanFresh,
  expectRanOnce,
  expectStillPending,
  occurrences,
} from '../dsh/outcome.ts'
import { news, PLAN, submitPlan } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'

const EDITED = PLAN.replace('Report that it is done.', '完成后报告 🙂 {{model}}.')

const button = (app: App, name: string) => app.dialog.getByRole('button', { name, exact: true })
const field = (app: App, name = 'Plan text') => app.dialog.getByRole('textbox', { name, exact: true })
const changes = (app: App) => app.dialog.getByRole('region', { name: app.word('whatChanged') })

async function edit(app: App, text: string) {
  await button(app, 'Edit plan').click()
  await field(app).fill(text)
}

async function comment(app: App, heading: string, text: string) {
  await button(app, `Comment on ${heading}`).click()
  await field(app, 'Comment').fill(text)
}

function write(session: Session, path: string, text: string) {
  mkdirSync(dirname(join(session.workspace.path, path)), { recursive: true })
  writeFileSync(join(session.workspace.path, path), text)
}

test('an edit survives a reload, shows on the card, and is all that a fresh executor sees', async ({
  app,
  session,
}) => {
  await session.plan()
  await app.openDialog(session)
  await edit(app, EDITED)
  await expect(app.dialog.getByRole('region', { name: 'Rendered plan' })).toContainText('完成后报告')
  await app.page.reload()
  await app.button('options', app.card).click()
  await button(app, 'Edit plan').click()
  await expect(field(app)).toHaveValue(EDITED)
  await button(app, 'Steps').click()
  expect(await field(app).evaluate((area: HTMLTextAreaElement) => area.selectionStart)).toBe(EDITED.indexOf('## Steps'))
  await app.expectAccessible()

  await button(app, 'Use this version').click()
  await expect(changes(app)).toContainText('完成后报告')
  await app.page.reload()
  await expect(app.card).toContainText('Approve runs the plan without your edits')
  await app.button('options', app.card).click()
  await app.openPreview()
  const shown = await app.confirmPreview()
  const { first } = await expectRanFresh(session)
  expect(approvalIn(first).text).toBe(shown)
  expect(occurrences(first.text, EDITED)).toBe(1)
  expect(first.text).not.toContain('Report that it is done.')
})

test('when a new draft arrives, the edit is kept and the user chooses', async ({ app, model, session }) => {
  await session.plan()
  await app.openDialog(session)
  await edit(app, EDITED)
  await button(app, 'Use this version').click()
  await expect(changes(app)).toBeVisible()
  model.queue({ sessionId: session.id }, submitPlan('# Another way'))
  await session.answer([], 'Try again.')
  await button(app, 'Continue with the new plan').click()
  await button(app, 'Use my edit instead').click()
  await expect(app.dialog.getByText('Edited', { exact: true })).toBeVisible()
  await app.button('execute').click()
  expect(occurrences((await expectRanOnce(session)).text, EDITED)).toBe(1)
})

test('comments and edits reach the planner as one, and come back beside what changed', async ({
  app,
  model,
  session,
}) => {
  const next = EDITED.replace('has no marker yet', 'has had no marker since May')
  await session.plan()
  await app.openDialog(session)
  await edit(app, EDITED.replace('marker yet', 'marker\nyet'))
  await comment(app, 'Steps', 'Why append?')
  await comment(app, 'Background', 'Since when?')
  model.queue({ sessionId: session.id }, submitPlan(next))
  await button(app, 'Send to planner').click()
  await session.review(next)
  const [feedback, ...others] = news(session.requests().at(-1)!).filter(({ role }) => role !== 'system')
  expect(others).toEqual([])
  expect(feedback!.text).toMatch(
    /“Background”\n> The workspace has no marker yet\.\n"""\nSince when\?[^]*“Steps”\n> Append the line[^]*Why append\?/,
  )
  expect(feedback!.text).toContain('- 2. Report that it is done.\n+ 2. 完成后报告 🙂 {{model}}.')
  // Wrapping, which the diff does not mark.
  expect(feedback!.text).toContain('+ The workspace has no marker\n+ yet.')

  await expect(app.dialog).toBeHidden()
  await app.button('options', app.card).click()
  const answer = (heading: string) => changes(app).getByRole('group', { name: `Your comment on ${heading}` })
  await expect(answer('Background')).toContainText('Since when?')
  await expect(answer('Background').locator('ins')).toContainText(['had', 'since May'])
  await expect(answer('Steps')).toContainText('Nothing changed in this section.')
  await app.expectAccessible()
  await expectNotRun(session)
})

test('an unsent comment stays with its section and goes with the note, and a second tab does not erase the edit', async ({
  app,
  session,
}) => {
  const phase = (name: string) => `## ${name}\n\nBuild it.\n\n### Tests\n\nRun the suite.\n\n`
  const planOf = (...names: string[]) => `${PLAN}\n${names.map(phase).join('')}`
  await session.plan({ plan: planOf('Store', 'API', 'Page') })
  const other = new App(await app.page.context().newPage())
  for (const tab of [other, app]) {
    await tab.openDialog(session)
    await button(tab, 'Edit plan').click()
  }
  await button(app, 'Comment on Tests').nth(1).click()
  await field(app, 'Comment').fill('Add a load test.')
  await field(app).fill(planOf('API', 'Page'))
  await expect(app.dialog.getByRole('listitem').filter({ hasText: /^(Store|API|Page|Tests)/ })).toHaveText([
    'API',
    'TestsAdd a load test.',
    'Page',
    'Tests',
  ])
  await field(other).fill(EDITED)
  await button(app, 'Use this version').click()
  await expect(changes(app)).toBeVisible()

  // The other tab hears of it unasked.
  await button(other, 'Drop my text and edit that version').click()
  await expect(field(other)).toHaveValue(planOf('API', 'Page'))
  await field(app, app.word('note')).fill('Be brief.')
  await app.page.keyboard.press('Escape')
  await app.button('options', app.card).click()
  await expect(app.dialog.getByRole('checkbox', { name: /unsent comments/ })).toBeChecked()
  await app.button('execute').click()
  const { text } = await expectRanOnce(session)
  expect(occurrences(text, planOf('API', 'Page'))).toBe(1)
  expect(text).toMatch(/Be brief\.\n\nMy comment on “API › Tests”:\n> Run the suite.*\n\nAdd a load test\./)
  expect(occurrences(text, 'Add a load test.')).toBe(1)
})

test('a file that changed is read again, and the first jump in its outline arrives', async ({ app, session }) => {
  const sections = Array.from({ length: 20 }, (_, at) => `## Part ${at}\n\n${'Words.\n\n'.repeat(25)}`)
  write(session, 'a.md', PLAN)
  await app.open(session)
  await app.type('/great-plan a.md')
  await expect(app.button('execute')).toBeEnabled()
  await app.page.keyboard.press('Escape')
  write(session, 'a.md', `${PLAN}\n${sections.join('')}`)
  await app.button('options', app.header).click()
  await button(app, 'Read the file again').click()
  await expect(app.dialog.getByText('The file has changed')).toBeHidden()
  await expect(app.button('execute')).toBeEnabled()
  await button(app, 'Edit plan').click()
  await button(app, 'Part 13').click()
  // Sections near the view get their true height over the next frames.
  await app.page.evaluate(async () => {
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame)
  })
  await expect(app.dialog.getByRole('heading', { name: 'Part 13' })).toBeInViewport()
})

test.describe('on a small screen', () => {
  test.use({ viewport: { width: 1280, height: 720 } })

  test('a dropped "not" is in view among renumbered steps, and executing takes two clicks', async ({
    app,
    model,
    session,
  }) => {
    const draft = (steps: string[]) =>
      `# Move sessions\n\n${steps.map((step, index) => `${index + 1}. ${step}\n`).join('\n')}`
    const steps = [
      'Add the table.',
      'Write to both.',
      'Backfill live sessions. Do not delete the Redis keys.',
      'Switch reads.',
      'Watch.',
      'Clean up.',
    ]
    const second = draft(['Take a backup.', ...steps]).replace('not ', '')
    await session.plan({ plan: draft(steps) })
    model.queue({ sessionId: session.id }, submitPlan(second))
    await session.answer([], 'Back up first.')
    await session.review(second)
    await app.openDialog(session)
    await expect(changes(app).locator('ins')).toHaveText(['1. Take a backup.'])
    await expect(changes(app).locator('del')).toHaveText(['not'])
    await expect(changes(app).locator('del')).toBeInViewport({ ratio: 1 })
    await expect(app.button('execute')).toBeInViewport({ ratio: 1 })
    await app.button('execute').click()
    expect((await expectRanOnce(session)).text).toContain(second)
  })
})

test.describe('in Chinese', () => {
  test.use({ language: 'zh' })

  test('a brand-new session refuses a missing file by name, and runs a mentioned one', async ({ app, session }) => {
    write(session, '计划/第 一 稿.md', `\uFEFF---\r\nauthor: 小明\r\n---\r\n${PLAN.replaceAll('\n', '\r\n')}`)
    await app.open(session)
    await app.composer.pressSequentially('/great-plan')
    await expect(app.page.getByRole('option', { name: /great-plan/ }).first()).toContainText('执行选项')
    await app.type('/great-plan 没有.md')
    await expect(app.dialog.getByRole('alert')).toContainText('没有.md')
    await app.page.keyboard.press('Escape')
    await app.type('/great-plan @"计划/第 一 稿.md" ')
    await expect(app.dialog).toContainText('来自文件 计划/第 一 稿.md')
    expect(session.requests()).toEqual([])
    await app.button('execute').click()
    const { text } = await expectRanOnce(session)
    expect(occurrences(text, PLAN)).toBe(1)
    expect(text).not.toContain('小明')
  })
})

test('/great-plan says when there is no plan, and offers one that was only an answer', async ({
  app,
  model,
  session,
}) => {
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
  await app.page.keyboard.press('Escape')

  model.queue({ sessionId: session.id }, { text: PLAN })
  await session.command('/plan Plan the marker.')
  await expect.poll(() => session.events('turn/end')).toHaveLength(2)
  await app.composer.pressSequentially('/great-plan')
  await expect(app.page.getByRole('option', { name: /great-plan/ }).first()).toBeVisible()
  await app.composer.press('Enter')
  await expect(app.dialog).toContainText('never submitted')
  await app.openPreview()
  await app.confirmPreview()
  expect(occurrences((await expectRanFresh(session)).first.text, PLAN)).toBe(1)
})

test('files that changed since the plan are named, and saving writes the edit, asks before it overwrites, and approves nothing', async ({
  app,
  session,
}) => {
  const read = (path: string) => readFileSync(join(session.workspace.path, path), 'utf8')
  write(session, 'mine.md', 'Mine')
  for (const path of ['src/deep/store.ts', 'src/same.ts', 'old.ts', 'unnamed.ts']) write(session, path, 'before')
  await session.plan({ plan: `${PLAN}\nSee \`deep/store.ts:42\`, src/same.ts, old.ts and \`new.ts\`.` })
  await app.openDialog(session)
  await expect(app.dialog.getByRole('list', { name: 'Changed files' })).toBeHidden()
  await app.page.keyboard.press('Escape')
  for (const path of ['src/deep/store.ts', 'unnamed.ts']) write(session, path, 'after')
  rmSync(join(session.workspace.path, 'old.ts'))
  await app.button('options', app.card).click()
  await expect(app.dialog.getByRole('list', { name: 'Changed files' }).getByRole('listitem')).toHaveText([
    'old.ts (deleted)',
    'src/deep/store.ts',
  ])
  await expect(app.button('execute')).toBeEnabled()

  await edit(app, EDITED)
  await button(app, 'Use this version').click()
  await button(app, 'Save to workspace').click()
  await field(app, 'Path').press('Enter')
  await expect(app.dialog).toContainText('Saved to docs/plans/')
  const [name] = readdirSync(join(session.workspace.path, 'docs/plans'))
  expect(name).toMatch(/^\d{4}-\d\d-\d\d-record-the-marker\.md$/)
  expect(read(`docs/plans/${name}`)).toBe(EDITED)

  await field(app, 'Path').fill('mine.md')
  await button(app, 'Save').click()
  await expect(app.problem('file-exists')).toBeVisible()
  expect(read('mine.md')).toBe('Mine')
  await button(app, 'Replace it').click()
  await expect.poll(() => read('mine.md')).toBe(EDITED)
  // The native Approve runs the planner's text.
  expect((await expectStillPending(session)).text).not.toContain('完成后报告')
  await expect(app.dialog).toContainText('The plan started without your edit.')
  await expect(app.dialog.getByText('Edited', { exact: true })).toBeHidden()

  await expect(app.page.getByText('Edits not sent')).toBeVisible()
  await button(app, 'Send my edit').click()
  await expect.poll(() => session.requests().at(-1)!.text).toContain(EDITED)
  await expect(app.page.getByText('Edits not sent')).toBeHidden()
  await expect(app.dialog.getByText('Edited', { exact: true })).toBeVisible()
  await session.idle()
})
