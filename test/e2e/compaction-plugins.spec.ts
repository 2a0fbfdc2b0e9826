import { join } from 'node:path'
import { expect, test } from '../dsh/fixtures.ts'
import { dshPlugin } from '../dsh/install.ts'
import { explore, SUMMARY } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { configure, LOW_THRESHOLD } from '../dsh/compaction-settings.ts'

test.use({ dshOptions: { plugins: [join(import.meta.dirname, 'plugins/compaction-method')] } })
test.describe.configure({ mode: 'serial' })

const readings = (count: number) => Array.from({ length: count }, (_, index) => explore(20_000, `part${index}`))

async function work(session, count: number) {
  session.dsh.model.queue({ sessionId: session.id }, ...readings(count), { text: 'Done.' })
  await session.chat('Look around.')
  return session.requests().at(-1)
}

test('another plugin’s method runs as a step, and its broken one is reported and skipped', async ({ app, dsh, page, session }) => {
  await configure(dsh, { 'broken': {}, 'last-lines': { lines: 1 } }, LOW_THRESHOLD)
  expect((await work(session, 6)).text).toMatch(/\[compacted: last lines of r\d+\]\npart0 01667\n/)

  await app.open(session)
  await page.getByRole('button', { name: 'Compaction' }).click()
  await expect(page.getByRole('switch', { name: 'Last lines' })).toBeChecked()
  await expect(page.getByText('Broken was skipped: This method always fails.')).toBeVisible()
})

test('default settings, and an unloaded plugin, both compact as stock DSH does', async ({ dsh }) => {
  async function compacted() {
    const session = await dsh.session()
    await session.call('selectModel', { provider: 'acme', model: 'acme-small' })
    await work(session, 8)
    // Choosing a model also makes it DSH's default.
    await session.call('selectModel', { provider: 'deepseek-official', model: 'deepseek-v4-flash' })
    return session.log().filter(event => event.type.startsWith('compaction/') || event.surfaceOp?.op)
      .map(({ type, data }) => [type, data.message?.content[0].content])
  }
  await dsh.api.get('compaction.reset')
  const byDefault = await compacted()
  expect(byDefault.map(([type]) => type)).toEqual(expect.arrayContaining(['compaction/prune', 'compaction/summary']))

  await configure(dsh, { fold: {} }, { enabled: false })
  dsh.patch([{ id: 'great-plan', disabled: true }])
  await until('the plugin to unload', () => dsh.api.ask('compaction.settings').then(() => false, () => true))
  expect(await compacted()).toEqual(byDefault)
  dsh.patch([])
  await dsh.restart()
  await dsh.api.get('compaction.reset')
})

test('after a crash and the plugin’s removal, a compacted session opens and /compact works', async ({ app, dsh, page, session }) => {
  const review = await session.plan({ steps: readings(9) })
  await dsh.api.get('execute', { review, route: 'compact', mode: 'instant' })
  const first = await session.executed()
  expect(session.log().filter(event => event.surfaceOp?.op).map(event => event.type)).toEqual(['user/message', ...Array(6).fill('tool/result')])

  await dsh.stop('SIGKILL')
  await dshPlugin(dsh.home, 'remove', 'test-compaction-method', 'dsh-great-plan')
  await dsh.start()
  await app.open(session)
  await expect(page.getByText('The marker is written.')).toBeVisible()
  await session.chat('Still there?')
  expect(session.requests().at(-1)!.messages.slice(0, first.messages.length)).toEqual(first.messages)
  expect(await session.command('/compact')).toMatchObject({ kind: 'success' })
  await session.chat('And now?')
  expect(session.requests().at(-1)!.text).toContain(SUMMARY)
})
