/**
 * `npm run bench -- [--rounds n] [clicks] [estimates] [previews] [plans] [review] [bundle]`: speed and size on the real DSH.
 * The routes take turns within each round, so that they share the machine's noise.
 */
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { gzipSync } from 'node:zlib'
import { type Browser, chromium, expect, type Locator } from '@playwright/test'
import { App } from '../dsh/app.ts'
import { launchOptions } from '../dsh/browser.ts'
import { type Dsh, startDsh } from '../dsh/dsh.ts'
import { DSH_VERSION } from '../dsh/release.ts'
import { news, PLAN, startsExecution, submitPlan } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { plansPage } from './plans.ts'
import { type Figure, median, report, USABLE_MS } from './report.ts'
import { reviewChanges } from './review.ts'

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '11' } },
  allowPositionals: true,
})
const ROUNDS = Number(values.rounds)
const EXPLORATION = { steps: 100, callsPerStep: 20 }
const HISTORIES = [1000, 10_000] as const

/** Clicks once the page is at rest, and returns the wall-clock time at which the page saw the click. */
async function timedClick(button: Locator): Promise<number> {
  await expect(button).toBeEnabled()
  await sleep(500)
  const page = button.page()
  await page.evaluate(() =>
    addEventListener(
      'click',
      () => {
        ;(window as any).clickedAt = Date.now()
      },
      { capture: true, once: true },
    ),
  )
  await button.click()
  return page.evaluate(() => (window as any).clickedAt)
}

/** From the click to the first frame in which models are listed and "Execute plan" is enabled. */
async function openDialog(app: App): Promise<number> {
  await app.page.evaluate(label => {
    ;(window as any).usableAt = new Promise(resolve =>
      requestAnimationFrame(function check() {
        const buttons = [...document.querySelectorAll<HTMLButtonElement>('[role=dialog]:has([role=option]) button')]
        if (buttons.some(button => button.textContent === label && !button.disabled))
          setTimeout(() => resolve(Date.now()))
        else requestAnimationFrame(check)
      }),
    )
  }, app.word('execute'))
  const clickedAt = await timedClick(app.button('options', app.card))
  return (await app.page.evaluate(() => (window as any).usableAt)) - clickedAt
}

async function timeClicks(dsh: Dsh, browser: Browser): Promise<Figure[]> {
  const app = new App(await browser.newPage({ locale: 'en-US' }))
  const workspace = await dsh.workspace()
  const times: Record<string, number[]> = { dialog: [], native: [], inPlace: [], fresh: [] }

  // Round 0 warms the host up.
  for (let round = 0; round <= ROUNDS; round++) {
    const record = (name: string, value: number) => round > 0 && times[name]!.push(value)
    for (const route of ['native', 'inPlace', 'fresh']) {
      // Left open, the last session's page would compete for the processor.
      await app.page.goto('about:blank')
      const session = await dsh.session({ workspace })
      await session.plan()
      await app.open(session)
      await expect(app.button('options', app.card)).toBeVisible()
      if (route !== 'native') {
        record('dialog', await openDialog(app))
        await app.chooseModel('DeepSeek-V4-Pro')
      }
      if (route === 'fresh') await app.openPreview()

      dsh.model.reset()
      const button =
        route === 'native'
          ? app.button('approve', app.card)
          : app.button(route === 'fresh' ? 'confirmFresh' : 'execute')
      const clickedAt = await timedClick(button)
      const first = await until('the executor', () => dsh.model.requests.find(startsExecution))
      record(route, Date.now() - (performance.now() - first.at) - clickedAt)
      await session.sibling(first.sessionId).idle()
    }
    console.error(`Round ${round} of ${ROUNDS}`)
  }

  const [native, inPlace, fresh] = [times.native!, times.inPlace!, times.fresh!].map(median) as [number, number, number]
  return [
    {
      name: 'Dialog usable after the click, first open in a page',
      value: median(times.dialog!),
      unit: ' ms',
      target: USABLE_MS,
    },
    { name: 'Click to first request: native Approve', value: native, unit: ' ms' },
    { name: '  Execute plan, on another model', value: inPlace, unit: ' ms' },
    { name: '    against native', value: inPlace / native, unit: '×', target: 1.5 },
    { name: '  fresh session, on another model', value: fresh, unit: ' ms' },
    { name: '    against native', value: fresh / native, unit: '×', target: 3 },
  ]
}

async function clicks(dsh: Dsh): Promise<Figure[]> {
  const browser = await chromium.launch(await launchOptions())
  return timeClicks(dsh, browser).finally(() => browser.close())
}

type Hold = Record<'clock' | 'cpu', number>

/** The longest that the host's thread went without serving a timer during `work`, by the clock and by its CPU time. */
async function longestHold(dsh: Dsh, work: () => Promise<unknown>): Promise<Hold> {
  await dsh.inside(() => {
    const now = () => ({
      clock: performance.now(),
      cpu: (process.threadCpuUsage().user + process.threadCpuUsage().system) / 1000,
    })
    const longest = { clock: 0, cpu: 0 }
    let last = now()
    const timer = setInterval(() => {
      const next = now()
      for (const by of ['clock', 'cpu'] as const) longest[by] = Math.max(longest[by], next[by] - last[by])
      last = next
    }, 1)
    Object.assign(globalThis, { holds: { timer, longest } })
  })
  await work()
  return dsh.inside(() => {
    const { timer, longest } = (globalThis as any).holds
    clearInterval(timer)
    return longest
  })
}

/** A planner really reads 2,000 files, some of which its plan then names. */
async function estimates(dsh: Dsh): Promise<Figure[]> {
  const { steps, callsPerStep } = EXPLORATION
  console.error(`Making ${steps * callsPerStep} tool calls`)
  const session = await dsh.session()
  const read = (file: number) => {
    writeFileSync(
      join(session.workspace.path, `part-${file}.js`),
      `export const job${file} = schedule()\n`.repeat(2 + (file % 20)),
    )
    return { name: 'read', args: { file_path: `part-${file}.js` } }
  }
  const plan = `${PLAN}3. Edit \`part-7.js\`, \`part-700.js\` and \`part-1400.js\`.\n`
  let step = 0
  const stop = dsh.model.on({ sessionId: session.id }, () => {
    dsh.model.requests.length = 0
    const first = step++ * callsPerStep
    if (step > steps) return submitPlan(plan)
    return { text: `Finding ${step}.`, calls: Array.from({ length: callsPerStep }, (_, call) => read(first + call)) }
  })
  await session.command('/plan Plan the move to the new queue.')
  await until('the exploration to end', () => step > steps, 600_000)
  const review = await session.review(plan)
  stop()

  const estimate = async () => {
    // As in the page, the dialog's own data comes first.
    await dsh.api.get('dialog', { sessionId: session.id })
    await sleep(500)
    return longestHold(dsh, () => dsh.api.get('estimate', { review }))
  }
  const holds: Hold[] = []
  for (let round = 0; round <= ROUNDS; round++) holds.push(await estimate())
  await dsh.restart()
  const revived = await estimate()
  const longest = (by: keyof Hold) => Math.max(...holds.map(hold => hold[by]))
  return [
    {
      name: `Longest hold of the host by an estimate, ${steps * callsPerStep} tool calls`,
      value: longest('clock'),
      unit: ' ms',
      target: USABLE_MS,
    },
    { name: '  in CPU time', value: longest('cpu'), unit: ' ms' },
    { name: '  the first after a restart (one sample)', value: revived.clock, unit: ' ms', target: USABLE_MS },
    { name: '    in CPU time', value: revived.cpu, unit: ' ms' },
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
    { name: `Preview at ${long.events} events`, value: long.later, unit: ' ms', target: USABLE_MS },
    { name: "  the session's first (one sample)", value: long.first, unit: ' ms', target: USABLE_MS },
    { name: '  growth', value: long.later / short.later, unit: '×', target: linear },
  ]
}

async function bundle(): Promise<Figure[]> {
  return [
    {
      name: 'Client bundle, gzipped',
      value: gzipSync(readFileSync('dist/client.js')).length / 1000,
      unit: ' kB',
    },
  ]
}

const plans = (dsh: Dsh) => plansPage(dsh, ROUNDS)
const review = (dsh: Dsh) => reviewChanges(dsh, ROUNDS)

const PARTS = new Map(Object.entries({ clicks, estimates, previews, plans, review, bundle }))
const chosen = positionals.length > 0 ? positionals : [...PARTS.keys()]
if (!Number.isInteger(ROUNDS) || ROUNDS < 1 || !chosen.every(name => PARTS.has(name))) {
  console.error(
    `Usage: npm run bench -- [--rounds <1 or more>] ${[...PARTS.keys()].map(name => `[${name}]`).join(' ')}`,
  )
  process.exit(2)
}

const dsh = await startDsh()
try {
  const figures = []
  for (const name of chosen) figures.push(...(await PARTS.get(name)!(dsh)))
  report(figures)
  console.log(`\nDSH ${DSH_VERSION}. Unless a row says otherwise, times are medians of at least ${ROUNDS}.`)
} finally {
  await dsh.dispose()
}
