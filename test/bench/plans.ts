/** How soon the Plans page shows, with as many finished runs as are kept. */
import { writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { chromium, expect } from '@playwright/test'
import { LIMITS } from '../../host/contract.ts'
import { runKey } from '../../host/runs/engine/store.ts'
import { App } from '../dsh/app.ts'
import { launchOptions } from '../dsh/browser.ts'
import type { Dsh } from '../dsh/dsh.ts'
import { atRest, phaseScript, runWith, startPhased } from '../dsh/phases.ts'
import { storedRuns } from '../dsh/storage.ts'
import { type Figure, median, USABLE_MS } from './report.ts'

const PHASES = 5

/** One real run, and copies of its file. Resolves with how many runs DSH then lists. */
async function fill(dsh: Dsh): Promise<number> {
  const unscript = dsh.model.on({}, phaseScript)
  const { planner } = await startPhased(dsh, { automatic: true }, PHASES)
  const { ref } = await runWith(planner, { state: 'done' })
  await atRest(planner)
  unscript()
  await dsh.stop()
  const [{ file, document }] = storedRuns(planner)
  for (let copy = 1; copy < LIMITS.finishedRuns; copy++) {
    document.record.run.ref = { ...ref, planSeq: ref.planSeq + copy }
    writeFileSync(join(dirname(file), `${runKey(document.record.run.ref)}.json`), JSON.stringify(document))
  }
  await dsh.start()
  return (await dsh.api.get('plans')).runs.length
}

/** In the page: from a click on the entry until a frame has been drawn with all rows. */
function timeOpening(entry: HTMLElement, count: number) {
  const start = performance.now()
  entry.click()
  return new Promise<number>(resolve =>
    requestAnimationFrame(function check() {
      if (document.querySelectorAll('section li:has(> button)').length < count) requestAnimationFrame(check)
      else setTimeout(() => resolve(performance.now() - start))
    }),
  )
}

export async function plansPage(dsh: Dsh, rounds: number): Promise<Figure[]> {
  const count = await fill(dsh)
  if (count < LIMITS.finishedRuns) throw new Error(`Only ${count} runs are listed.`)
  const session = await dsh.session()
  const browser = await chromium.launch(await launchOptions())
  try {
    const app = new App(await browser.newPage({ locale: 'en-US' }))
    const times = { screen: [] as number[], host: [] as number[] }
    for (let round = 0; round < rounds; round++) {
      await app.open(session)
      await expect(app.composer).toBeVisible({ timeout: 60_000 })
      await app.page.evaluate(() => new Promise(resolve => requestIdleCallback(resolve)))
      const entry = app.page.getByRole('button', { name: 'Plans', exact: true })
      times.screen.push(await entry.evaluate(timeOpening, count))
      const start = performance.now()
      await dsh.api.get('plans')
      times.host.push(performance.now() - start)
    }
    return [
      {
        name: `Plans page with ${count} runs, first open in a page`,
        value: median(times.screen),
        unit: ' ms',
        target: USABLE_MS,
      },
      { name: "  the host's answer", value: median(times.host), unit: ' ms' },
    ]
  } finally {
    await browser.close()
  }
}
