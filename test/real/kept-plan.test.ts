import { expect, test } from 'vitest'
import { explore } from '../dsh/script.ts'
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

test.each([{ route: 'in-place' }, { route: 'fresh' }])('$route: the retry after an overflow holds the plan and note once', async (request) => {
  const executor = await executing(request)
  dsh.model.queue({ sessionId: executor.id }, { error: { status: 400, message: 'This model\'s maximum context length is exceeded.' } })
  await executor.chat('Go on.')
  expect(executor.events('compaction/summary')).toHaveLength(1)
  const [overflowed, retried] = executor.requests().slice(-2)
  expect([copiesIn(overflowed), copiesIn(retried), copiesIn(retried, 'THE-NOTE')]).toEqual([1, 1, 1])
})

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

test('putting the plan back costs no extra request, and outlasts a restart', async () => {
  const executor = await executing({ route: 'fresh' })
  await dsh.restart('SIGKILL')
  expect((await executor.command('/compact')).kind).toBe('success')
  dsh.model.reset()
  await executor.chat('Go on.')
  await executor.chat('And on.')
  expect(executor.requests().map(request => copiesIn(request))).toEqual([1, 1])
})
