/** Instant and automatic compaction, with no panel open. */
import { afterEach, expect, test } from 'vitest'
import { CODE_PRESET } from '../dsh/choices.ts'
import { configure, LOW_THRESHOLD, readings, toolResults, work } from '../dsh/compaction-settings.ts'
import { call, explore, PLAN, SUMMARY } from '../dsh/script.ts'
import { useDsh } from './host.ts'

const dsh = useDsh()
afterEach(() => dsh.api.get('compaction.reset'))

test('when tools are called from programs, Instant keeps a plan submitted from a program, and a program can restore', async () => {
  const session = await dsh.session({ preset: CODE_PRESET })
  const program = (code: string) => call('run_code', { code, description: 'Run a program' })
  const outputs = Array.from({ length: 8 }, (_, index) => program(`return 'out${index} '.repeat(600)`))
  dsh.model.queue(
    { sessionId: session.id },
    ...outputs,
    program(`return tools.exit_plan_mode(${JSON.stringify({ plan: PLAN })})`),
  )
  await session.command('/plan Plan the marker.')
  await session.question()
  const { review } = await dsh.api.get('dialog', { sessionId: session.id })
  dsh.model.queue({ sessionId: session.id }, { text: 'Started.' })
  await dsh.api.get('execute', { review, route: 'compact', mode: 'instant' })
  await session.idle()

  const { text } = session.requests().at(-1)!
  expect(text).toContain(JSON.stringify(PLAN))
  expect(text).not.toContain('out0 out0')
  const [, id] = text.match(/\[(c\d+): run_code/)!
  const restored = toolResults(await work(session, [program(`return tools.restore_context({ id: '${id}' })`)])).at(-1)
  expect(restored).toContain('out0 '.repeat(599))
})

test('automatic compaction runs the configured order, changed with no restart, and needs no summary', async () => {
  const [bulky, duplicates] = [{ keepRecent: 1 }, {}]
  for (const [steps, notice] of [
    [{ bulky, duplicates }, 'output hidden'],
    [{ duplicates, bulky }, 'same call'],
  ] as const) {
    await configure(dsh, steps, LOW_THRESHOLD)
    const last = await work(await dsh.session(), Array(6).fill(explore(20_000)))
    expect(toolResults(last)[0]).toContain(notice)
  }
  expect(dsh.model.received({ kind: 'summary' })).toEqual([])
})

test('the summary is the last step, on the chosen model, and recall reaches past it', async () => {
  const session = await dsh.session()
  const summaryModel = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }
  await configure(dsh, { duplicates: {} }, { ...LOW_THRESHOLD, summaryModel })
  const last = await work(session, [explore(2000, 'twice'), explore(2000, 'twice'), ...readings(6)])
  const [summary] = dsh.model.received({ kind: 'summary' })
  expect([summary!.model, toolResults(summary)[0]]).toEqual(['deepseek-v4-pro', expect.stringContaining('same call')])
  expect(last.text).toContain(SUMMARY)
  expect(toolResults(await work(session, [call('restore_context', { query: 'twice 00007' })])).at(-1)).toContain(
    '2 match(es)',
  )

  await session.command('/compact')
  expect(dsh.model.received({ kind: 'summary' }).at(-1)!.model).toBe(last.model)
})

test('switched off, nothing is compacted', async () => {
  const session = await dsh.session()
  await configure(dsh, { bulky: {} }, { ...LOW_THRESHOLD, enabled: false })
  await work(session, readings(6))
  expect(session.log().filter(event => event.type.startsWith('compaction/'))).toEqual([])
})

test('default settings, and an unloaded plugin, both compact as stock DSH does', async () => {
  async function compacted() {
    const session = await dsh.session()
    await session.useModel('acme', 'acme-medium')
    // Long outputs are trimmed, and short ones left to the summary. When each happens depends on the prompt's size.
    await work(session, [...readings(2), ...readings(20, 7000)])
    const trimmed = session.events('tool/result').filter(({ surfaceOp }) => surfaceOp?.op === 'replace')
    return {
      types: [
        ...new Set(
          session
            .log()
            .map(({ type }) => type)
            .filter(type => type.startsWith('compaction/')),
        ),
      ],
      trimmed: trimmed.map(({ data }) => JSON.stringify(data).match(/"text":".*?"/)[0]),
    }
  }
  const byDefault = await compacted()
  expect(byDefault.types).toEqual(expect.arrayContaining(['compaction/prune', 'compaction/summary']))

  await configure(dsh, { fold: {} }, { enabled: false })
  await dsh.switchGreatPlan(false)
  expect(await compacted().finally(() => dsh.switchGreatPlan(true))).toEqual(byDefault)
})
