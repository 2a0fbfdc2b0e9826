import { mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from '../dsh/fixtures.ts'
import { phaseIn, phaseScript } from '../dsh/phases.ts'
import { startsExecution } from '../dsh/script.ts'
import { PlanTab } from './plan-tab.ts'

const TODOS = `---
todos:
  - id: tokens
    content: Add the colour tokens
    status: completed
  - id: toggle
    content: Add the toggle
    status: pending
---
# Dark mode
`

/** Oldest first. */
const FILES = {
  'specs/001-shop/tasks.md':
    '# Shop\n## Phase 1: Schema\n- [x] Tables\n## Phase 2: Store\n- [ ] Reads\n## Phase 3: Page',
  '.cursor/plans/dark.plan.md': TODOS,
  'TODO.md': '# Loose <b>ends</b>\n- [ ] One',
  'docs/guide.md': '# No plan',
}

test("a session with no plan lists the workspace's, and one of them resumes", async ({ app, model, session }) => {
  Object.entries(FILES).forEach(([name, text], age) => {
    const path = join(session.workspace.path, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
    utimesSync(path, 1_700_000_000 + age, 1_700_000_000 + age)
  })
  const searches = []
  app.page.on('request', request => void (request.url().endsWith('plan.files') && searches.push(request)))
  const tab = new PlanTab(app)
  const inDialog = app.dialog.getByRole('listitem')
  await session.chat('Hello.')
  await app.open(session)
  expect(searches).toHaveLength(0)

  await test.step('the command lists them, newest first, and says when one has gone', async () => {
    await app.type('/great-plan')
    await expect(inDialog).toHaveText([
      /Loose <b>ends<\/b>0 of 1 ticked.*TODO\.md/,
      /Dark mode1 of 2 phases done/,
      /Shop1 of 3 phases done/,
    ])
    expect(searches).not.toHaveLength(0)
    await app.expectAccessible()
    rmSync(join(session.workspace.path, 'TODO.md'))
    await inDialog.first().getByRole('button').press('Enter')
    await expect(app.problem('file-missing')).toBeVisible()
    await expect(inDialog).toHaveCount(2)
    await app.page.keyboard.press('Escape')
  })

  await test.step('one click in the Plan tab opens a plan, whose open to-do runs', async () => {
    const firsts = []
    model.on({}, phaseScript)
    model.on({}, request => void (startsExecution(request) && firsts.push(request)))
    await tab.show()
    await tab.body.getByRole('button', { name: /Dark mode/ }).click()
    await expect(app.dialog).toContainText('This plan has 2 phases · 1 of 2 done')
    await tab.button('Run in phases…', app.dialog).click()
    await app.confirmPreview()
    await expect.poll(() => firsts.map(phaseIn)).toEqual([2])
    expect(firsts[0].text).toContain(TODOS.trim())
    expect(firsts[0].text).toContain('.cursor/plans/dark.plan.md')
  })
})
