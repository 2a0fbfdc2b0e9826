import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../dsh/fixtures.ts'
import { phaseIn, phaseScript } from '../dsh/phases.ts'
import { startsExecution } from '../dsh/script.ts'
import { PlanTab } from './plan-tab.ts'

const PLAN = `# Build the shop

## Phase 1: Schema

- [x] Write the tables

## Phase 2: Store

- [ ] Write the store

Check: \`npm test -- store\`

Wait for my approval before going on to the next phase.

## Wire it up

- [ ] Add the route

Check: \`npx eslint --fix .\`

## Phase 4: Page

- [ ] Draw the page

Check: \`npm run lint\`
`

/** What the checks of the two checked phases write. */
const BOTH = ['商店 <b>', 'store', 'wires']

test('a half-done plan is divided, checked and paused as the user chose, and run again in part', async ({
  app,
  model,
  session,
}) => {
  test.slow()
  model.on({}, phaseScript)
  const tab = new PlanTab(app)
  const { dialog } = tab
  const box = (name: string) => dialog.getByRole('checkbox', { name, exact: true })
  const field = (name: string) => dialog.getByRole('textbox', { name, exact: true })
  const checksRun = () => readFileSync(join(session.workspace.path, 'checks.log'), 'utf8').trim().split('\n')
  const firsts = []
  model.on({}, request => void (startsExecution(request) && firsts.push(request)))
  await session.plan({ plan: PLAN })
  await app.openDialog(session)

  await test.step('the first screen leads to the phases, as the plan has them', async () => {
    await expect(dialog).toContainText('This plan has 3 phases · 1 of 3 done')
    await expect(tab.button('Run in phases…', dialog)).toBeInViewport({ ratio: 1 })
    await tab.button('Run in phases…', dialog).click()
    await expect(box('Phase 1: Schema')).not.toBeChecked()
    await expect(field('Check for Phase 2: Store')).toHaveValue('npm test -- store')
    await expect(box('Pause after Phase 2: Store')).toBeChecked()
    for (const control of [app.select('Permission'), field('Check for Phase 4: Page')])
      await expect(control).toBeInViewport({ ratio: 1 })
    await expect(dialog).toContainText(/numbers skip 3.*1 open box is in no phase.*Add the route/s)
  })

  await test.step('a missed phase is started by keyboard, and the choices outlast a reload', async () => {
    await dialog.getByRole('button', { name: 'Start a phase at another heading' }).press('Enter')
    await app.page.keyboard.press('Tab')
    await app.page.keyboard.press('Space')
    await expect(box('Wire it up')).toBeChecked()
    await expect(box('Start a phase at “Wire it up”')).toBeFocused()
    await expect(dialog).not.toContainText(/numbers skip|open box/)
    await tab.button('More choices', dialog).click()
    await field('One command for all phases').fill('echo all >> checks.log')
    await field('Check for Phase 2: Store').fill('echo "商店 <b>" >> checks.log &&\necho store >> checks.log')
    await field('Check for Phase 4: Page').clear()
    await app.select('Stronger model').selectOption({ label: 'DeepSeek-V4-Pro' })
    await dialog.getByRole('switch', { name: 'Continue automatically' }).check()
    await app.expectAccessible()

    await app.page.reload()
    await app.button('options', app.card).click()
    await tab.button('Run in phases…', dialog).click()
    await expect(field('Check for Wire it up')).toHaveValue('echo all >> checks.log')
    await app.unfoldMessage()
    await expect(app.firstMessage).toContainText('echo store')
    await app.confirmPreview()
  })

  await test.step('at the pause, the next check is corrected and a stray word left out', async () => {
    await tab.button('Phase 3 of 4 is next', app.header).waitFor()
    expect(checksRun()).toEqual(['商店 <b>', 'store'])
    model.queue({ sessionId: firsts[0].sessionId }, { text: 'Noted.' }, { text: 'Noted.' })
    for (const words of ['Keep going!', 'Round to cents.']) await session.sibling(firsts[0].sessionId).chat(words)
    await tab.show()
    await tab.button('Model and note…').click()
    await field('Check for Wire it up').fill('echo wires >> checks.log')
    await expect(field('Check for Wire it up')).toHaveAccessibleDescription(/eslint --fix .*seems to change files/)
    await box('Keep going!').uncheck()
    await app.expectAccessible(dialog)
    await tab.button('Start next phase', dialog).click()
    await expect(tab.body).toContainText('All phases done')
    // The last phase changed the files, so the earlier checks run once more on them.
    await expect.poll(checksRun).toEqual([...BOTH, ...BOTH])
    const told = firsts.slice(1).map(({ text }) => text.match(/Keep going!|Round to cents\./g))
    expect(told).toEqual([['Round to cents.'], ['Round to cents.']])
  })

  await test.step('Run again opens on those choices', async () => {
    await tab.button('Run again…').click()
    await expect(field('Check for Wire it up')).toHaveValue('echo wires >> checks.log')
    await expect(dialog.getByText(/changes are still in the directory/)).toBeInViewport()
    await expect(field('Check for Phase 4: Page')).toHaveValue('')
    await expect(dialog.getByRole('combobox', { name: 'Stronger model' }).locator(':checked')).toHaveText(/V4-Pro/)
    await box('Phase 2: Store').uncheck()
    await box('Phase 4: Page').uncheck()
    await app.expectAccessible(dialog)
    await tab.button('Run again', dialog).click()
    await expect.poll(checksRun).toEqual([...BOTH, ...BOTH, 'wires'])
    expect(firsts.map(phaseIn)).toEqual([2, 3, 4, 3])
  })
})
