import { describe, expect, test } from 'vitest'
import { configure, LOW_THRESHOLD, readings, toolResults, work } from '../dsh/compaction-settings.ts'
import { ROUTES } from '../dsh/choices.ts'
import { testPlugin } from '../dsh/dsh.ts'
import { expectRanOnce } from '../dsh/outcome.ts'
import { call } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { planned, useDsh } from './host.ts'

const dsh = useDsh({ plugins: [testPlugin('compaction-manager'), testPlugin('compaction-method')] })

const service = () => dsh.inside(ctx => ({ ...ctx.get('compactionMethods') }))
const ours = () => dsh.api.get('compaction.settings').catch(() => undefined)

/** Switches a plugin off and on again, so that it is the one that loads second. */
async function loadLast(id: string) {
  const isLoaded = async () => (id === 'great-plan' ? (await ours()) !== undefined : (await service()).standIn === true)
  dsh.patch([{ id, disabled: true }])
  await until(`${id} to unload`, async () => !(await isLoaded()))
  dsh.patch([])
  await until(`${id} to load`, isLoaded)
}

describe.each([
  ['both start with DSH', async () => {}],
  ['the Manager loads second', () => loadLast('compaction-manager')],
  ['Great Plan loads second', () => loadLast('great-plan')],
])('when %s', (_, load) => {
  test('the Manager keeps its service and tool, Settings says so, and what Instant hid comes back', async () => {
    await load()
    await expect.poll(service).toMatchObject({ standIn: true, methods: ['last-lines', 'broken'] })
    expect((await dsh.api.get('settings')).host).toMatchObject({ leftToManager: true, unavailable: [], warnings: [] })

    const { session, review } = await planned(dsh, { steps: readings(8, 4000) })
    const [original] = toolResults(session.requests().at(-1)!)
    await dsh.api.get('execute', { review, ...ROUTES.instant })
    const { text } = await expectRanOnce(session)
    expect(text).not.toContain(original)
    const [, tool, id] = text.match(/(\w+) ids\]\n\[(c\d+)/)!
    const [restored, theirs] = toolResults(
      await work(session, [call(tool!, { id }), call('restore_context', {})]),
    ).slice(-2)
    expect(restored).toContain(original)
    expect(theirs).toBe('The stand-in answered.')
  })
})

test.each(['in place', 'summary', 'fresh'] as const)('beside the Manager, a plan runs: %s', async route => {
  const { session, review } = await planned(dsh, { steps: readings(2, 6000) })
  await expectRanOnce(session, (await dsh.api.get('execute', { review, ...ROUTES[route] })).sessionId)
})

test("automatic compaction is the Manager's, whatever we have saved, and ours again once it has gone", async () => {
  await configure(dsh, { bulky: {} }, { enabled: false })
  const session = await dsh.session()
  await session.useModel('acme', 'acme-medium')
  expect((await work(session, readings(8))).text).not.toContain('[compacted')
  expect((await service()).prunings).toBeGreaterThan(0)

  dsh.patch([{ id: 'compaction-manager', disabled: true }])
  await expect.poll(async () => (await ours()).methods.map(({ id }) => id), { timeout: 30_000 }).toContain('last-lines')
  expect(await ours()).toMatchObject({ leftToManager: false, unavailable: [] })
  await configure(dsh, { bulky: {} }, { ...LOW_THRESHOLD, enabled: true })
  const last = await work(await dsh.session(), readings(6))
  expect(last.text).toContain('output hidden. restore_context id')
  expect(last.tools.filter(name => name.startsWith('restore_'))).toEqual(['restore_context'])
})
