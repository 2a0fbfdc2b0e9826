import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../dsh/fixtures.ts'
import { finishPhase, phaseIn, phaseSays, phaseScript, startPhased } from '../dsh/phases.ts'
import { bash } from '../dsh/script.ts'
import { PlanTab } from './plan-tab.ts'

const CHECK = 'test -f mended || { echo "<b>缺少</b> mended"; exit 3; }'
const OVER = { text: 'Over.' }
const FAILS_THRICE = [finishPhase(), finishPhase(), finishPhase(), OVER]

test('a failing check holds the run, and the tab has the ways on', async ({ app, dsh, model, page }) => {
  model.on({}, phaseScript)
  phaseSays(dsh, 1, ...FAILS_THRICE, bash('touch mended'), finishPhase(), OVER)
  phaseSays(dsh, 2, ...FAILS_THRICE)
  phaseSays(dsh, 3, { error: { status: 429, message: 'Slow down.', retryAfter: 900 } })
  const { planner } = await startPhased(dsh, { automatic: true, checks: [CHECK, 'false', ''] })
  const tab = new PlanTab(app)
  const [first, second, third] = [0, 1, 2].map(index => tab.phases.nth(index))
  await app.open(planner)
  await tab.show()

  await expect(tab.body).toContainText('its check has not passed')
  await expect(first).toContainText('Check failed')
  await expect(first).toContainText('exit code 3')
  await expect(first.getByRole('group', { name: 'Output' })).toHaveText('<b>缺少</b> mended')
  const download = page.waitForEvent('download')
  await tab.button('Download the whole log', first).press('Enter')
  expect(readFileSync(await (await download).path(), 'utf8')).toBe('<b>缺少</b> mended\n')
  await expect(second).toContainText('Will be checked')
  expect(model.received().filter(request => phaseIn(request) === 2)).toEqual([])
  await app.expectAccessible(tab.body)

  await tab.button('Continue').click()
  await expect(first).toContainText('Check passed')
  await expect(first).toContainText('passed on try 4')
  await expect(tab.body).toContainText('Phase 2 of 3 needs you')
  await tab.button('Mark done').click()
  await expect(second).toContainText('overriding its check')

  await tab.button('Start next phase').click()
  await expect(tab.body).toContainText(/goes on by itself at \d/)
  await tab.button('Continue').click()
  await expect(tab.body).toContainText('Done, but a check failed')
  await expect(tab.body).toContainText('The check of phase 2 failed')
  await expect(third).toContainText('Not checked')

  await tab.button('Run check', third).focus()
  await page.keyboard.press('Enter')
  await expect(third.getByRole('textbox', { name: 'Command to run' })).toBeFocused()
  await page.keyboard.type('true')
  await page.keyboard.press('Shift+Enter')
  await page.keyboard.type('touch checked')
  await page.keyboard.press('Enter')
  await expect(third).toContainText('Check passed')
  expect(existsSync(join(planner.workspace.path, 'checked'))).toBe(true)
  await page.reload()
  await tab.show()
  await expect(third).toContainText('Check passed')
})
