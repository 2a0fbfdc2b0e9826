import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { App } from '../dsh/app.ts'
import { expect, test } from '../dsh/fixtures.ts'
import type { ModelRequest } from '../dsh/model.ts'
import { finishPhase, phaseIn } from '../dsh/phases.ts'
import { bash, lastCall, startsExecution } from '../dsh/script.ts'
import { PlanTab } from './plan-tab.ts'

const KEPT = `# Build the shop

## Phase 1: Store

- [x] Write the store

## Phase 2: Cart

- [x] Draw the cart
- [ ] Write the cart

## Phase 3: Checkout

- [ ] Write the checkout

## Phase 4: Search

- [ ] Write the search
`

/** From where an executor is told which phase is its own. */
const briefOf = ({ text }: ModelRequest) => text.slice(text.indexOf('Yours is'))

test('a half-ticked file is resumed, edited in mid-run, changed on disk, and left ticked', async ({
  app,
  context,
  model,
  session,
}) => {
  test.slow()
  const file = join(session.workspace.path, 'tasks.md')
  writeFileSync(file, KEPT)
  const firsts: ModelRequest[] = []
  const gates = new Map([2, 3].map(phase => [phase, Promise.withResolvers<void>()]))
  model.on({ planMode: false }, async request => {
    const phase = phaseIn(request)
    if (phase === undefined) return undefined
    if (!startsExecution(request)) return lastCall(request)?.name === 'bash' ? finishPhase() : { text: 'That is all.' }
    firsts.push(request)
    await gates.get(phase)?.promise
    return bash(`sed -i '/^## Phase ${phase}:/,/^## /s/\\[ \\]/[x]/' tasks.md`)
  })
  const tab = new PlanTab(app)
  const text = (of = tab) => of.dialog.getByRole('textbox', { name: 'Plan text' })

  await test.step('the finished phase is left out', async () => {
    await app.open(session)
    await app.type('/great-plan tasks.md')
    await expect(app.dialog).toContainText('1 of 4 done')
    await app.openPreview()
    await app.dialog.getByRole('switch', { name: 'Run phase by phase' }).check()
    await app.dialog.getByRole('switch', { name: 'Continue automatically' }).check()
    await app.confirmPreview()
    await expect.poll(() => firsts.length).toBe(1)
    expect(briefOf(firsts[0]!)).toMatch(/^Yours is 2\/4 "Cart".*Write the cart/s)
    expect(firsts[0]!.text).toContain('tasks.md')
    await tab.button('Phase 2 of 4 running', app.header).click()
  })

  const edited = KEPT.replace('Write the checkout', 'Write the checkout, for cards only')
  await test.step('the phase at work cannot be changed, and typing outlasts a reload', async () => {
    await tab.button('Edit remaining phases').click()
    await text().fill(edited.replace('Write the cart', 'Skip the cart'))
    await expect(tab.dialog.getByRole('alert')).toContainText(/stay as they ran.*Phase 2: Cart/)
    await expect(tab.button('Use this version', tab.dialog)).toBeDisabled()
    await tab.button('Put back as it ran', tab.dialog).click()
    await tab.dialog
      .getByRole('textbox', { name: 'Check for Phase 3: Checkout' })
      .fill('grep -q "x. Write the checkout" tasks.md')
    // Not the rendered plan, whose boxes DSH draws without names.
    await app.expectAccessible(tab.dialog.getByRole('region', { name: 'Phases' }))
    await app.page.reload()
    await tab.show()
    await tab.button('Go on editing').click()
    await expect(text()).toHaveValue(edited)
  })

  await test.step('the run waits for the editors, and one does not overwrite the other', async () => {
    const other = new PlanTab(new App(await context.newPage()))
    await other.app.open(session)
    await other.show()
    gates.get(2)!.resolve()
    await expect(other.body).toContainText('The plan is being edited, so phase 3 does not start by itself.')
    await other.button('Edit remaining phases').click()
    await text(other).fill(KEPT.replace('Write the search', 'Forget the search'))
    await tab.button('Use this version', tab.dialog).click()
    await expect(other.button('Keep my text', other.dialog)).toBeVisible()
    await expect(other.button('Use this version', other.dialog)).toBeDisabled()
    expect(firsts).toHaveLength(1)
    await other.button('Drop my text and edit that version', other.dialog).click()
    await expect(text(other)).toHaveValue(edited)
    await other.button('Close', other.dialog).click()
    await expect.poll(() => firsts.length).toBe(2)
    await other.app.page.close()
    expect(briefOf(firsts[1]!)).toMatch(/^Yours is 3\/4 "Checkout".*for cards only/s)
  })

  await test.step('a change in the file is shown and asked about', async () => {
    writeFileSync(file, readFileSync(file, 'utf8').replace('Write the search', 'Write the search, with filters'))
    gates.get(3)!.resolve()
    await expect(tab.body).toContainText('The plan has changed in tasks.md')
    await expect(tab.body.locator('ins').first()).toContainText('with filters')
    await app.expectAccessible(tab.callout)
    expect(firsts).toHaveLength(2)
    await tab.button('Follow the file').click()
    await expect(tab.button('Run again…')).toBeVisible()
    await expect(tab.phases).toHaveText([/2\/4 Cart.*Done/, /3\/4 Checkout.*Check passed/, /4\/4 Search.*Done/])
    expect(briefOf(firsts[2]!)).toMatch(/^Yours is 4\/4 "Search".*with filters/s)
  })

  await test.step('the file is the record, and the tab has each version', async () => {
    expect(firsts.map(phaseIn)).toEqual([2, 3, 4])
    expect(firsts.map(request => request.text.includes('for cards only'))).toEqual([false, true, true])
    expect(readFileSync(file, 'utf8')).toBe(KEPT.replaceAll('[ ]', '[x]').replace('the search', '$&, with filters'))
    const plan = tab.body.getByRole('region', { name: 'The plan as it ran' })
    await plan.getByRole('combobox', { name: 'Version of the plan' }).selectOption({ index: 1 })
    await expect(plan).toContainText('Given to: 3/4 Checkout')
    await expect(plan.locator('ins')).toContainText('for cards only')
    await plan.getByRole('combobox').selectOption({ index: 0 })
    await expect(plan).toContainText('Given to: 2/4 Cart')
    await expect(plan).not.toContainText('for cards only')
  })
})
