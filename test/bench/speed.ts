/** Speed and size on the real DSH. The routes take turns within each round, so that they share the machine's noise. */
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { type Browser, chromium, expect, type Locator } from '@playwright/test'
import { App } from '../dsh/app.ts'
import { BROWSER_ARGS, findBrowser } from '../dsh/browser.ts'
import { type Dsh, startDsh } from '../dsh/dsh.ts'
import { news, startsExecution } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { type Figure, median, report } from './report.ts'

const ROUNDS = 11
const HISTORIES = [1000, 10_000] as const

/** Clicks once the page is at rest, and returns the wall-clock time at which the page saw the click. */
async function timedClick(button: Locator): Promise<number> {
  await expect(button).toBeEnabled()
  await sleep(500)
  const page = button.page()
  await page.evaluate(() => addEventListener('click', () => { (window as any).clickedAt = Date.now() }, { capture: true, once: true }))
  await button.click()
  return page.evaluate(() => (window as any).clickedAt)
}

/** From the click to the first frame in which models are listed and "Execute plan" is enabled. */
async function openDialog(app: App): Promise<number> {
  await app.page.evaluate(label => {
    (window as any).usableAt = new Promise(resolve => requestAnimationFrame(function check() {
      const buttons = [...document.querySelectorAll<HTMLButtonElement>('[role=dialog]:has([role=option]) button')]
      if (buttons.some(button => button.textContent === label && !button.disabled)) setTimeout(() => resolve(Date.now()))
      else requestAnimationFrame(check)
    }))
  }, app.word('execute'))
  const clickedAt = await timedClick(app.button('options', app.card))
  return await app.page.evaluate(() => (window as any).usableAt) - clickedAt
}

async function clicks(dsh: Dsh, browser: Browser): Promise<Figure[]> {
  const app = new App(await browser.newPage({ locale: 'en-US' }))
  const workspace = await dsh.workspace()
  const times = { dialog: [], native: [], inPlace: [], fresh: [], requests: [] } as Record<string, number[]>
  let requests = 0
  app.page.on('request', request => { requests += Number(request.url().includes('/great-plan/')) })

  // Round 0 warms the host up.
  for (let round = 0; round <= ROUNDS; round++) {
    const record = (name: string, value: number) => round > 0 && times[name]!.push(value)
    for (const route of ['native', 'inPlace', 'fresh']) {
      // Left open, the last session would add its own requests to the count.
      await app.page.goto('about:blank')
      const session = await dsh.session({ workspace })
      await session.plan()
      requests = 0
      await app.open(session)
      await expect(app.button('options', app.card)).toBeVisible()
      await sleep(500)
      record('requests', requests)
      if (route !== 'native') {
        record('dialog', await openDialog(app))
        await app.chooseModel('DeepSeek-V4-Pro')
      }
      if (route === 'fresh') await app.openPreview()

      dsh.model.reset()
      const button = route === 'native' ? app.button('approve', app.card) : app.button(route === 'fresh' ? 'confirmFresh' : 'execute')
      const clickedAt = await timedClick(button)
      const first = await until('the executor', () => dsh.model.requests.find(startsExecution))
      record(route, Date.now() - (performance.now() - first.at) - clickedAt)
      await session.sibling(first.sessionId).idle()
    }
    console.error(`Round ${round} of ${ROUNDS}`)
  }

  const [native, inPlace, fresh] = [times.native!, times.inPlace!, times.fresh!].map(median) as [number, number, number]
  return [
    { name: 'Dialog usable after the click, first open in a page', value: median(times.dialog!), unit: ' ms', target: 100 },
    { name: 'Click to first request: native Approve', value: native, unit: ' ms' },
    { name: '  Execute plan, on another model', value: inPlace, unit: ' ms' },
    { name: '    against native', value: inPlace / native, unit: '×', target: 1.5 },
    { name: '  fresh session, on another model', value: fresh, unit: ' ms' },
    { name: '    against native', value: fresh / native, unit: '×', target: 3.5 },
    { name: 'Most requests when a session opens', value: Math.max(...times.requests!), target: 1 },
  ]
}

/** Grows a session by real turns, each a message and ten reads, and times its preview. */
async function preview(dsh: Dsh, events: number) {
  console.error(`Growing a history of ${events} events`)
  const session = await dsh.session()
  const reads = Array.from({ length: 10 }, () => ({ name: 'read', args: { file_path: 'greet.mjs' } }))
  const stop = dsh.model.on({ sessionId: session.id }, request => {
    dsh.model.requests.length = 0
    return news(request).some(({ role }) => role === 'tool') ? { text: 'Read.' } : { calls: reads }
  })
  while (session.log().length < events) {
    for (let turn = 0; turn < 5; turn++) await session.send('Read the source again, and keep the greeting as it is.')
    await session.idle()
  }
  stop()
  const review = await session.plan()
  const times = []
  for (let round = 0; round <= ROUNDS; round++) {
    const start = performance.now()
    await dsh.api.get('preview', { review })
    times.push(performance.now() - start)
  }
  return { events: session.log().length, first: times[0]!, later: median(times.slice(1)) }
}

async function previews(dsh: Dsh): Promise<Figure[]> {
  const [short, long] = [await preview(dsh, HISTORIES[0]), await preview(dsh, HISTORIES[1])]
  const linear = Number((long.events / short.events).toFixed(1))
  return [
    { name: `Preview at ${short.events} events`, value: short.later, unit: ' ms' },
    { name: `Preview at ${long.events} events`, value: long.later, unit: ' ms', target: 100 },
    { name: '  the session\'s first (one sample)', value: long.first, unit: ' ms', target: 100 },
    { name: '  growth', value: long.later / short.later, unit: '×', target: linear },
  ]
}

const executablePath = await findBrowser()
const dsh = await startDsh()
try {
  const browser = await chromium.launch({ executablePath, args: BROWSER_ARGS })
  const clicked = await clicks(dsh, browser).finally(() => browser.close())
  const size = gzipSync(readFileSync('dist/client.js')).length / 1000
  report([...clicked, ...await previews(dsh), { name: 'Client bundle, gzipped', value: size, unit: ' kB', target: 90 }])
  console.log(`\nTimes are medians of at least ${ROUNDS}.`)
} finally {
  await dsh.dispose()
}
