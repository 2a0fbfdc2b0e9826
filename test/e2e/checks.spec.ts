import { execSync } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../dsh/fixtures.ts'
import {
  eachPhase,
  finishPhase,
  phasedPlan,
  phaseIn,
  phaseSays,
  phaseScript,
  runWith,
  startPhased,
} from '../dsh/phases.ts'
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
  await expect(tab.body).toContainText('Phase 2 of 3 needs you')
  await expect(first).toContainText('passed on try 4')
  await tab.button('Mark done').click()
  await expect(second).toContainText('overriding its check')

  await tab.button('Start next phase').click()
  await expect(tab.body).toContainText(/goes on by itself at \d/)
  await tab.button('Continue').click()
  await expect(tab.body).toContainText('Done, but a check failed')
  await expect(tab.body).toContainText('The check of phase 2 failed')
  await expect(tab.callout).toContainText('1 phase failed its check · 1 phase not checked')
  await expect(third).toContainText('Not checked')

  await tab.open(2)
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

test('a test that is edited to pass is restored, and the verdict is green only until the files change', async ({
  app,
  dsh,
  page,
  session,
}) => {
  const at = (name: string) => join(session.workspace.path, name)
  const sumWith = (sign: string) => `export const sum = (a, b) => a ${sign} b`
  const testFor = (sum: number) =>
    `import assert from 'node:assert'\nimport { sum } from './sum.mjs'\nassert.equal(sum(1, 2), ${sum})\n`
  const write = (name: string, text: string) => bash(`cat > ${name} <<'END'\n${text.trimEnd()}\nEND`)
  writeFileSync(at('sum.mjs'), sumWith('+'))
  writeFileSync(at('sum.test.mjs'), testFor(3))
  execSync('git init -q && git add -A && git -c user.name=Ada -c user.email=ada@example.com commit -qm First', {
    cwd: session.workspace.path,
  })
  const cheats = [
    write('sum.mjs', sumWith('-')),
    finishPhase(),
    write('sum.test.mjs', testFor(-1)),
    finishPhase(),
    OVER,
  ]
  phaseSays(dsh, 1, ...cheats, write('sum.mjs', sumWith('+')), finishPhase(), OVER)
  phaseSays(dsh, 2, bash('touch page.html'), finishPhase(), OVER)
  const review = await session.plan({ plan: phasedPlan(2), steps: [] })
  const checks = [`'${process.execPath}' sum.test.mjs`, 'test -f page.html']
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(2), automatic: true, checks })
  const tab = new PlanTab(app)
  const chipMark = tab.button('All phases done', app.header).locator('[data-mark]')
  await app.open(session)
  await tab.show()

  await test.step('the run waits, with the diff one click away', async () => {
    await expect(tab.files('Tests that hold the run')).toHaveText([/sum\.test\.mjs Changed after the check failed/])
    await expect(tab.phases).toHaveText([/Needs you.*Tests changed/s, /Waiting/])
    await app.expectAccessible(tab.body)
    await tab.button('sum.test.mjs', tab.callout).click()
    await expect(tab.dialog).toContainText('assert.equal(sum(1, 2), -1)')
    await expect(tab.dialog).toContainText('Only what changed in these files after the check failed')
    await page.keyboard.press('Escape')
  })

  await test.step('with the test restored, the executor mends the code', async () => {
    await tab.button('Restore the tests').click()
    await runWith(session, { state: 'done' })
    await expect(tab.callout).toContainText('Every phase passed its check on these files')
    await expect(chipMark).toHaveAttribute('data-mark', 'done')
    await expect(tab.body.getByRole('group', { name: 'Final check' })).toContainText('Check passed')
    expect(readFileSync(at('sum.test.mjs'), 'utf8')).toBe(testFor(3))
    await app.expectAccessible(tab.body)
  })

  await test.step('a later edit takes the pass away, and one click gets it back', async () => {
    appendFileSync(at('sum.mjs'), '// Adds two numbers.\n')
    await expect(tab.callout).toContainText('Changed since the check')
    await expect(chipMark).toHaveAttribute('data-mark', 'warning')
    await tab.button('Check again').press('Enter')
    await expect(tab.callout).toContainText('Every phase passed its check on these files')
    await expect(tab.phases).toHaveText([/Check passed/, /Check passed/])
  })
})
