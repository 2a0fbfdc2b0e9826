import type { BrowserContext, Page } from '@playwright/test'
import { App } from '../dsh/app.ts'
import { PRO } from '../dsh/choices.ts'
import { expect, test } from '../dsh/fixtures.ts'
import type { ModelRequest } from '../dsh/model.ts'
import {
  atRest,
  finishPhase,
  phasedPlan,
  phaseIn,
  phaseSays,
  phaseScript,
  runWith,
  startPhased,
} from '../dsh/phases.ts'
import { bash, call, PLAN_TITLE } from '../dsh/script.ts'
import { PlanTab } from './plan-tab.ts'

const PHASED = 'Build it in phases'

const entryOf = (page: Page) => page.getByRole('button', { name: 'Plans', exact: true })

async function openPlans(page: Page) {
  await entryOf(page).click()
  return page.getByRole('region', { name: 'Plans', exact: true })
}

/** A headless browser has no desktop to show notifications on. This one grants them only to a click, as browsers do. */
async function catchNotifications(context: BrowserContext) {
  const shown: { page: Page; title: string; body: string }[] = []
  await context.exposeBinding('notified', ({ page }, title, body) => void shown.push({ page, title, body }))
  await context.addInitScript(() => {
    const scope = window as any
    scope.Notification = class extends EventTarget {
      static get permission() {
        return localStorage.permission ?? 'default'
      }
      static async requestPermission() {
        return (localStorage.permission = navigator.userActivation.isActive ? 'granted' : 'denied')
      }
      constructor(title: string, { body }: NotificationOptions) {
        super()
        scope.lastNotification = this
        scope.notified(title, body)
      }
      close() {}
    }
  })
  return shown
}

const setHidden = (page: Page, hidden: boolean) =>
  page.evaluate(
    state => {
      Object.defineProperty(document, 'visibilityState', { value: state, configurable: true })
      document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))
    },
    hidden ? 'hidden' : 'visible',
  )

test('the Plans page lists every workspace’s runs, stays live, outlasts a crash and wakes nobody', async ({
  app,
  page,
  ownDsh,
}) => {
  const dsh = await ownDsh()
  dsh.model.on({}, phaseScript)
  const small = await dsh.session()
  await dsh.api.get('execute', { review: await small.plan(), route: 'fresh' })
  await runWith(small, { state: 'done' })
  const blocking = Promise.withResolvers<any>()
  phaseSays(dsh, 2, blocking.promise, { text: 'I am stuck.' })
  const { planner } = await startPhased(dsh, { automatic: true })
  await runWith(planner, { state: 'running', position: 1 })

  await app.open(small)
  const plans = await openPlans(page)
  const rows = plans.getByRole('listitem')
  await expect(rows).toHaveText([
    /^Build it in phases Phase 2 of 3 running project-2 · 1 of 3 done · .+ s · [\d.]+K tokens/,
    /^Record the marker Run finished project-1 · .+ s · [\d.]+K tokens/,
  ])
  await expect(entryOf(page)).not.toContainText('1')

  blocking.resolve(finishPhase('blocked', 'No database.'))
  await expect(plans.getByRole('region', { name: 'Needs you' })).toContainText('Phase 2 of 3 blocked')
  await expect(page).toHaveTitle(/^\(1\) \S/)
  await app.expectAccessible(plans)

  await plans.getByRole('searchbox').fill(' MARKER ｐroject-1')
  await expect(rows).toHaveText([new RegExp(PLAN_TITLE)])
  await plans.getByRole('searchbox').fill('blocked')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  const tab = new PlanTab(app)
  await expect(tab.body.getByRole('heading', { name: PHASED }).first()).toBeVisible()
  expect(await app.currentSessionId()).toBe(planner.id)
  await expect(entryOf(page)).toContainText('1')
  await expect(entryOf(page)).toHaveAccessibleDescription('1 run needs you')
  await expect(page).toHaveTitle(/^\(1\) [^(]/)

  await test.step('a run that a crash cut off needs the user, and listing it wakes no session', async () => {
    const working = dsh.model.hold({ planMode: false })
    const other = await startPhased(dsh)
    await working.reached
    await app.open(await dsh.session())
    await openPlans(page)
    await expect(rows).toHaveCount(3)
    await dsh.stop('SIGKILL')
    await expect(plans).toContainText('DSH does not answer')
    await dsh.start()
    await expect(rows).toHaveText([/Phase 1 of 3 interrupted.*DSH stopped/s, /blocked/, /Run finished/])
    await expect(page).toHaveTitle(/^\(2\) /)
    const awake = await dsh.inside(ctx =>
      ctx
        .get('agents')
        .list()
        .map(({ id }) => id),
    )
    for (const { id } of [small, planner, other.planner, other.first]) expect(awake).not.toContain(id)
  })
})

test('seven windows hold no connection each, and one of them notifies, even while hidden', async ({
  app,
  page,
  context,
  ownDsh,
}) => {
  test.setTimeout(360_000)
  // A browser allows six connections to a host.
  // DSH keeps a connection for each tab to reload plugins with, and so would starve itself at six.
  const dsh = await ownDsh({ patch: [{ id: 'client-hmr', disabled: true }] })
  dsh.model.on({}, phaseScript)
  const shown = await catchNotifications(context)
  const { planner } = await startPhased(dsh, {}, 2)
  const { ref } = await runWith(planner, { state: 'waiting' })
  const second = Promise.withResolvers<any>()
  phaseSays(dsh, 2, second.promise, { text: 'I am stuck.' })

  const holders = new Set<Page>()
  context.on('request', request => {
    if (!request.url().endsWith('plans.watch')) return
    if (request.postData()!.includes('"after"')) holders.add(request.frame().page())
  })
  await app.open(planner)
  await (await openPlans(page)).getByRole('switch', { name: /^Notify me/ }).click()
  await expect(page.getByRole('switch', { name: /^Notify me/ })).toBeChecked()
  const others: App[] = []
  while (others.length < 6) {
    const other = new App(await context.newPage())
    await other.open(planner)
    await expect(other.header).toContainText('Phase 2 of 2 is next')
    others.push(other)
  }

  await setHidden(page, true)
  const { sessionId } = await dsh.api.get('run.start', { slot: { run: ref, position: 1, attempt: 0 } })
  await expect(page).toHaveTitle(/^[^(]/)
  second.resolve(finishPhase('blocked', 'No database.'))
  for (const other of others) await expect(other.header).toContainText('Phase 2 of 2 blocked')
  await expect(page).toHaveTitle(/^\(1\) /)
  await expect.poll(() => shown.length).toBe(1)
  const blocked = 'Phase 2 of 2 blocked\nThe executor is blocked. Its report says why.'
  expect([shown[0]!.page === page, shown[0]!.title, shown[0]!.body]).toEqual([true, PHASED, blocked])
  expect(holders.size).toBe(0)

  await setHidden(page, false)
  await page.evaluate(() => (window as any).lastNotification.dispatchEvent(new Event('click')))
  await expect(new PlanTab(app).body).toContainText('No database.')

  await test.step('once that window has closed, another takes over, and DSH still takes a message', async () => {
    await page.close()
    const last = others.at(-1)!
    await last.open(planner.sibling(sessionId))
    await last.type('The database is there now.')
    for (const other of others) await expect(other.header).toContainText('All phases done')
    await expect.poll(() => shown.map(({ body }) => body)).toEqual([blocked, 'All phases done\n2 phases not checked'])
    await expect(last.page).toHaveTitle(new RegExp(`^2/2 Store · ${PHASED}`))
  })
})

function cellsOf(requests: ModelRequest[]) {
  const sums = (['input', 'cached', 'output'] as const).map(kind =>
    requests.reduce((sum, { reported }) => sum + (reported?.[kind] ?? 0), 0),
  )
  return [...sums, sums[0]! + sums[1]! + sums[2]!].map(sum => sum.toLocaleString('en'))
}

test('tokens are what the provider reported, and past its limit a run waits until that is raised', async ({
  app,
  dsh,
  model,
  session,
}) => {
  model.on({}, phaseScript)
  const delegate = call('subagent', { description: 'Help', prompt: 'HELP-ME' })
  // The subagent works beside the executor, and the limit must not come before its request.
  const helped = Promise.withResolvers<void>()
  model.on({}, request => {
    if (phaseIn(request) || !request.text.includes('HELP-ME')) return undefined
    helped.resolve()
    return { text: 'Helped.' }
  })
  const costly = { ...bash('echo costly'), tokens: { input: 500_000 } }
  phaseSays(
    dsh,
    1,
    { ...bash('true'), tokens: { cached: 4321 } },
    delegate,
    helped.promise.then(() => costly),
  )
  phaseSays(dsh, 2, bash('true'), { error: { status: 400, message: 'Insufficient balance' } })
  await session.plan({ plan: phasedPlan(2) })
  await app.openDialog(session)
  await app.openPreview()
  await app.dialog.getByRole('switch', { name: 'Run phase by phase' }).check()
  await app.dialog.getByRole('switch', { name: 'Continue automatically' }).check()
  await app.dialog.getByLabel('Token limit').fill('lots')
  await expect(app.button('confirmFresh')).toBeDisabled()
  await app.dialog.getByLabel('Token limit').fill('500k')
  await app.confirmPreview()

  const { ref } = await runWith(session, { state: 'needs-you', position: 0 })
  await atRest(session)
  const tab = new PlanTab(app)
  await app.open(session)
  await app.closePlanPane()
  await tab.show()
  await expect(tab.callout).toContainText('its limit is 500,000')
  const executed = () => model.received().filter(({ sessionId }) => sessionId !== session.id)
  expect(new Set(executed().map(phaseIn))).toEqual(new Set([1, undefined]))
  expect(executed().findLast(phaseIn)!.reported!.input).toBe(costly.tokens.input)
  expect((await dsh.api.get('plans')).runs.find(run => run.sessionId === session.id)).toMatchObject({
    needsUser: true,
    reason: 'token-limit',
  })

  await tab.callout.getByLabel('Token limit').fill('2M')
  await tab.button('Set limit').click()
  await expect(tab.body.getByLabel('Token limit')).toHaveValue('2,000,000')
  await runWith(session, { state: 'failed', position: 1 })
  const first = executed().filter(request => phaseIn(request) !== 2)
  const failed = executed().slice(first.length)
  await dsh.api.get('run.start', { slot: { run: ref, position: 1, attempt: 1 }, model: PRO })
  await expect(tab.body).toContainText('All phases done')
  const redone = executed().slice(first.length + failed.length)

  const tokens = tab.body.getByRole('region', { name: 'Tokens' })
  await tokens.getByText(/^at least [\d.]+K tokens$/i).click()
  const cells = (name: RegExp) => tokens.getByRole('row', { name }).getByRole('cell')
  await expect(cells(/^1\/2 Parser/)).toHaveText(cellsOf(first))
  await expect(cells(/^1\/2 Parser/).nth(1)).toHaveText('4,321')
  await expect(cells(/^2\/2 Store/)).toHaveText(cellsOf([...failed, ...redone]))
  await expect(cells(/^Attempt 1/)).toHaveText(cellsOf(failed))
  await expect(cells(/^Attempt 2 DeepSeek-V4-Pro/)).toHaveText(cellsOf(redone))
  await expect(cells(/^Whole run/)).toHaveText(cellsOf(executed()))
  await expect(cells(/^DeepSeek-V4-Pro/)).toHaveText(cellsOf(redone))
  await expect(tokens).toContainText('Not counted: 1 request for which the provider reported nothing')
  await app.expectAccessible(tokens)
})
