import { expect, test } from 'vitest'
import { readings, work } from '../dsh/compaction-settings.ts'
import { occurrences } from '../dsh/outcome.ts'
import { addPreset, isolated, onlyPersona, row } from '../dsh/presets.ts'
import { call, explore, SUMMARY } from '../dsh/script.ts'
import { planned, useDsh } from './host.ts'

const dsh = useDsh()

const PLAN = '# Keep {{x}}\r\n\r\nStep 1: 保留这一行 "quoted".\r\n'
const copiesIn = (request, text = PLAN) => request.text.split(text).length - 1

async function executing(request) {
  const { session, review } = await planned(dsh, { plan: PLAN })
  const executor = session.sibling((await dsh.api.get('execute', { review, note: 'THE-NOTE', ...request })).sessionId)
  await executor.executed()
  await executor.chat('Something long enough to summarize. '.repeat(200))
  return executor
}

test.each([{ route: 'in-place' }, { route: 'fresh' }])(
  '$route: the retry after an overflow holds the plan and note once',
  async request => {
    const executor = await executing(request)
    dsh.model.queue(
      { sessionId: executor.id },
      { error: { status: 400, message: "This model's maximum context length is exceeded." } },
    )
    await executor.chat('Go on.')
    expect(executor.events('compaction/summary')).toHaveLength(1)
    const [overflowed, retried] = executor.requests().slice(-2)
    expect([copiesIn(overflowed), copiesIn(retried), copiesIn(retried, 'THE-NOTE')]).toEqual([1, 1, 1])
  },
)

test('a summary that quotes the plan is not given a second copy', async () => {
  const executor = await executing({ route: 'in-place' })
  dsh.model.on({ kind: 'summary' }, { text: `So far:\n${PLAN}and nothing else.` })
  expect((await executor.command('/compact')).kind).toBe('success')
  await executor.chat('Go on.')
  expect(copiesIn(executor.requests().at(-1))).toBe(1)
})

test('a plan that was compacted away before it ran is in the first request, once', async () => {
  const { session, review } = await planned(dsh, { plan: PLAN, steps: [explore(20_000)] })
  await session.dismiss()
  expect((await session.command('/compact')).kind).toBe('success')
  await dsh.api.get('execute', { review, route: 'in-place' })
  expect(copiesIn(await session.executed())).toBe(1)
})

/** How often the plan is in the request that follows a manual compaction. */
async function copiesAfterCompacting(executor) {
  await work(executor, [explore()])
  await executor.idle()
  expect(await executor.command('/compact')).toMatchObject({ kind: 'success' })
  await executor.chat('Go on.')
  const { text, system } = executor.requests().at(-1)
  expect(text).toContain(SUMMARY)
  return occurrences(system + text, PLAN)
}

test('the plan is there once after each manual compaction, also after a restart, and costs no extra request', async () => {
  const executors = [await executing({ route: 'in-place' }), await executing({ route: 'fresh' })]
  for (const executor of executors) {
    // An open to-do keeps the plan, however many turns end.
    await work(executor, [call('todo_write', { todos: [{ content: 'Write the marker', status: 'in_progress' }] })])
    expect(await copiesAfterCompacting(executor)).toBe(1)
  }
  await dsh.restart('SIGKILL')
  for (const executor of executors) {
    expect((await work(executor, [explore()])).text).toContain(PLAN)
    await executor.idle()
    dsh.model.reset()
    expect((await executor.command('/compact')).kind).toBe('success')
    await executor.chat('Go on.')
    await executor.chat('And on.')
    expect(executor.requests().map(request => copiesIn(request))).toEqual([1, 1])
  }
})

test('the plan is in every request of a run that automatic compaction interrupts', async () => {
  const executor = await executing({ route: 'fresh', model: { provider: 'acme', model: 'acme-medium' } })
  await work(executor, readings(20, 7000))
  expect(dsh.model.received({ kind: 'summary', sessionId: executor.id })).not.toEqual([])
  expect(new Set(executor.requests().map(request => copiesIn(request)))).toEqual(new Set([1]))
})

test('the plan outlives compaction under a persona that drops prompt sections', async () => {
  const compaction = isolated('compaction', row('compaction-basic'), row('command-compact'))
  const preset = await addPreset(dsh, 'persona-only', [
    onlyPersona('You are an assistant.'),
    row('tool-bash'),
    compaction,
  ])
  const executor = await executing({ route: 'fresh', options: { preset } })
  expect(await copiesAfterCompacting(executor)).toBe(1)
  expect(executor.requests().at(-1).system).toBe('You are an assistant.')
})

test('a new plan ends the keeping', async () => {
  const executor = await executing({ route: 'in-place' })
  await executor.command('/plan')
  await executor.command('/plan off')
  expect(await copiesAfterCompacting(executor)).toBe(0)
})

test('the setting turns it off', async () => {
  await dsh.api.get('settings.update', { keepPlan: false })
  expect(await copiesAfterCompacting(await executing({ route: 'in-place' }))).toBe(0)
})

test('a natively approved plan is left to DSH', async () => {
  const { session } = await planned(dsh, { plan: PLAN })
  await session.approve()
  await session.executed()
  expect(await copiesAfterCompacting(session)).toBe(0)
})
