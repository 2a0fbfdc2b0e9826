import { expect, test } from '../dsh/fixtures.ts'
import type { Dsh } from '../dsh/dsh.ts'

const ON_BY_DEFAULT = [
  'Inject brainstorming prompt',
  'Inject unlimited token budget prompt',
  'Include original user instructions',
  'Include runtime context in Minimal mode',
]

const GUIDANCE = { always: /evidence chain/i, brainstorming: /two explorers/, budget: /token budget is unlimited/ }

const guidanceIn = (system: string) => Object.entries(GUIDANCE).filter(([, words]) => words.test(system)).map(([name]) => name)

async function plannerPrompt(dsh: Dsh): Promise<string> {
  const session = await dsh.session()
  await session.plan({ steps: [] })
  return session.requests()[0]!.system
}

test('guidance is in the prompt only in plan mode, and names the agent\'s own delegation tool', async ({ session }) => {
  await session.chat('Hello.')
  await session.plan({ steps: [] })
  await session.approve()
  await session.executed()
  const [before, planning, executing] = session.requests()
  expect([before, planning, executing].map(request => guidanceIn(request!.system)))
    .toEqual([[], ['always', 'brainstorming', 'budget'], []])
  expect(planning!.tools).toContain('subagent')
  expect(planning!.system).toContain('Lead a team with the `subagent` tool')
  expect(planning!.system).not.toContain('spawn_teammate')
})

test('a switch takes effect at once, survives a crash, and can be reset', async ({ app, dsh, session, settings: _restored }) => {
  await app.open(session)
  const page = await app.openSettings()
  const reset = page.getByRole('button', { name: 'Reset to default' })
  const flip = async (name: string) => {
    const saved = app.page.waitForResponse('**/great-plan/settings.update')
    await page.getByRole('switch', { name }).click()
    await saved
  }
  for (const name of ON_BY_DEFAULT) await expect(page.getByRole('switch', { name })).toBeChecked()
  await expect(reset).toHaveCount(0)

  await flip('Inject brainstorming prompt')
  expect(guidanceIn(await plannerPrompt(dsh))).toEqual(['always', 'budget'])
  await flip('Inject unlimited token budget prompt')
  await dsh.restart('SIGKILL')
  expect(guidanceIn(await plannerPrompt(dsh))).toEqual(['always'])

  await app.open(session)
  await app.openSettings()
  await expect(reset).toHaveCount(2)
  await reset.first().click()
  await expect(page.getByRole('switch', { name: 'Inject brainstorming prompt' })).toBeChecked()
  await expect.poll(async () => guidanceIn(await plannerPrompt(dsh))).toEqual(['always', 'brainstorming'])
})

test('turning the one-click entry on shows it on a card that is already waiting', async ({ app, session, settings: _restored }) => {
  await session.plan()
  await app.open(session)
  await (await app.openSettings()).getByRole('switch', { name: /Approve in new session/ }).click()
  await app.page.keyboard.press('Escape')
  await expect(app.button('oneClick', app.card)).toBeVisible()
})

test('the page reports the host in a form that can be copied', async ({ app, context, dsh, session }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const { host } = await dsh.api.get('settings')
  expect(host).toMatchObject({ dshVersion: expect.stringMatching(/^0\.\d+\.\d+/), unavailable: [] })
  await app.open(session)
  await (await app.openSettings()).getByRole('button', { name: /^Copy/ }).click()
  await expect.poll(() => app.page.evaluate(() => navigator.clipboard.readText())).toContain(host.dshVersion)
})
