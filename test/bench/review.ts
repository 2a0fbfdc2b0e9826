/** How soon Review changes shows its first lines, for a run of a few files and for one of many. */
import { execFileSync } from 'node:child_process'
import { type Browser, chromium, expect } from '@playwright/test'
import { App } from '../dsh/app.ts'
import { launchOptions } from '../dsh/browser.ts'
import type { Dsh } from '../dsh/dsh.ts'
import { eachPhase, finishPhase, phasedPlan, phaseSays, runWith } from '../dsh/phases.ts'
import { bash } from '../dsh/script.ts'
import { type Figure, median } from './report.ts'

const [FEW, MANY] = [5, 500]
const LINES = 40

/** Runs a plan that writes this many files, and opens its Plan tab in a page of its own. */
async function tabOfRunWith(dsh: Dsh, browser: Browser, files: number): Promise<App> {
  const session = await dsh.session()
  execFileSync('git', ['init', '--quiet'], { cwd: session.workspace.path })
  const review = await session.plan({ plan: phasedPlan(2), steps: [] })
  const writes = `for n in $(seq ${files}); do seq -f "export const a%g = $n" ${LINES} > part-$n.ts; done`
  phaseSays(dsh, 1, bash(writes), finishPhase(), { text: 'Over.' })
  phaseSays(dsh, 2, finishPhase(), { text: 'Over.' })
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(2), automatic: true })
  await runWith(session, { state: 'done' })
  dsh.model.reset()
  const app = new App(await browser.newPage({ locale: 'en-US' }))
  await app.open(session)
  await app.page.getByRole('tab', { name: 'Plan', exact: true }).click()
  await expect(app.page.getByRole('button', { name: 'part-1.ts' })).toBeVisible({ timeout: 60_000 })
  return app
}

/** In the page: from a click on the button until a frame has been drawn with lines of the first file. */
function timeOpening(button: HTMLElement) {
  const start = performance.now()
  button.click()
  return new Promise<number>(resolve =>
    requestAnimationFrame(function check() {
      if (!document.querySelector('[role=dialog] section td')) requestAnimationFrame(check)
      else setTimeout(() => resolve(performance.now() - start))
    }),
  )
}

async function opening({ page }: App): Promise<number> {
  // A page that draws nothing may never be told that it is idle.
  await page.evaluate(() => new Promise(resolve => requestIdleCallback(resolve, { timeout: 1000 })))
  const ms = await page.getByRole('button', { name: 'Review changes', exact: true }).evaluate(timeOpening)
  await expect(page.getByRole('dialog').getByText('Loading…')).toHaveCount(0)
  await page.keyboard.press('Escape')
  return ms
}

export async function reviewChanges(dsh: Dsh, rounds: number): Promise<Figure[]> {
  const browser = await chromium.launch(await launchOptions())
  try {
    const apps = { few: await tabOfRunWith(dsh, browser, FEW), many: await tabOfRunWith(dsh, browser, MANY) }
    const times = { few: [] as number[], many: [] as number[] }
    for (let round = 0; round < rounds; round++)
      for (const size of ['few', 'many'] as const) times[size].push(await opening(apps[size]))
    const [few, many] = [median(times.few), median(times.many)]
    return [
      { name: `Review changes of ${FEW} files, until its first lines`, value: few, unit: ' ms' },
      { name: `  of ${MANY} files`, value: many, unit: ' ms' },
      { name: '  the second over the first', value: many / few, unit: '×', target: 1.5 },
    ]
  } finally {
    await browser.close()
  }
}
