/** Each estimate, as the dialog would show it, against the request that its route then sends. */
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { listedModel } from '../../host/contract.ts'
import { advise } from '../../web/plan/advice.ts'
import { forecastOf } from '../../web/plan/forecast.ts'
import { PLANNER, PRO, ROUTES } from '../dsh/choices.ts'
import { messagesWire } from '../dsh/messages-wire.ts'
import { bash, explore, PLAN } from '../dsh/script.ts'
import { useDsh } from './host.ts'

const dsh = useDsh()
const FLASH = { provider: PRO.provider, model: PLANNER }
const WAYS = { 'in place': 'in-place', 'instant': 'instant', 'summary': 'summary', 'fresh': 'fresh' }

/** Stands in for a tokenizer. DSH's meter counts a Chinese character as a quarter of a token too. */
const count = text => (text.length + 1.4 * (text.match(/\p{Script=Han}/gu)?.length ?? 0)) / 4

/** All that a request says, in order, without the JSON around it. */
const spoken = value =>
  typeof value === 'object' && value !== null
    ? Object.entries(value)
        .flatMap(([key, part]) => (/^(type|role|id|tool_(use|call)_id)$/.test(key) ? [] : spoken(part)))
        .join('')
    : String(value ?? '')
const textOf = ({ body }) => JSON.stringify(body.tools) + spoken(body.system) + spoken(body.messages)

beforeEach(() => {
  const { write } = messagesWire
  vi.spyOn(messagesWire, 'write').mockImplementation(answer =>
    write({
      ...answer,
      tokens: {
        input: Math.round(count(textOf(dsh.model.received().at(-1) ?? { body: {} }))),
        cached: 0,
        output: Math.round(count(answer.text + spoken(answer.calls))),
      },
    }),
  )
})
afterEach(() => void vi.restoreAllMocks())

const english = {
  steps: Array.from({ length: 8 }, (_, step) => explore(6000, `finding-${step}`)),
  plan: PLAN,
  note: 'Keep it small. '.repeat(400),
}
const chinese = {
  steps: Array.from({ length: 8 }, (_, step) =>
    bash(`yes '第${step}处发现：这个模块仍然持有定时器，需要查清是谁启动的。' | head -200`),
  ),
  plan: PLAN + '先把定时器迁到新队列，再逐个核对调用方。\n'.repeat(100),
  note: '改动尽量小。'.repeat(300),
}

async function plannedOn(planner, planning = english) {
  const session = await dsh.session()
  await session.useModel(planner.provider, planner.model, planner.effort)
  return { session, review: await session.plan(planning) }
}

async function forecast({ session, review }, choice, note = '') {
  const { catalog } = await dsh.api.get('dialog', { sessionId: session.id })
  return forecastOf(
    await dsh.api.get('estimate', { review }),
    { model: listedModel(catalog, choice)!, choice, note },
    false,
  )
}

/** The planner's last request and the executor's first. */
async function run({ session, review }, route, model, note = '') {
  const planner = session.requests().at(-1)
  const sent = dsh.model.received().length
  const { sessionId } = await dsh.api.get('execute', { ...ROUTES[route], review, model, note })
  await session.sibling(sessionId).executed()
  return { planner, executor: dsh.model.received()[sent]! }
}

function expectNear(estimate, request) {
  const real = Math.round(count(textOf(request)))
  expect.soft(Math.abs(estimate / real - 1), `${estimate} against ${real}`).toBeLessThanOrEqual(0.1)
}

/** The forecast promises a cache exactly if the executor's request begins with the planner's, on the same model. */
function expectCacheAsSent({ cached }, { planner, executor }) {
  const reusable = executor.model === planner.model && textOf(executor).startsWith(textOf(planner))
  expect(cached > 0).toBe(reusable)
  if (reusable) expectNear(cached, planner)
}

describe.each([
  ["on the planner's model", FLASH, FLASH, english],
  ['on another model', FLASH, PRO, english],
  ['in Chinese, from Pro to Flash', PRO, FLASH, chinese],
])('%s', (_name, planner, executor, planning) => {
  test.each(['in place', 'instant', 'fresh'])('%s is within a tenth, with a note', async route => {
    const planned = await plannedOn(planner, planning)
    const expected = await forecast(planned, executor, planning.note)
    const requests = await run(planned, route, executor, planning.note)
    expectNear(expected.tokens[WAYS[route]], requests.executor)
    expectCacheAsSent(route === 'in place' ? expected : { cached: 0 }, requests)
  })
})

test.each([
  ['Flash', FLASH, undefined],
  ['Pro', PRO, 'promptRewritten'],
])(
  'a short history on %s counts the system prompts that are sent, and the cache that they leave',
  async (_name, model, cacheMiss) => {
    const planned = await plannedOn(model, { ...english, steps: [] })
    const expected = await forecast(planned, model)
    const { inPlace } = await dsh.api.get('estimate', { review: planned.review })
    const requests = await run(planned, 'in place', model)
    expect([inPlace, expected.cacheMiss]).toEqual([expected.tokens['in-place'], cacheMiss])
    expectNear(inPlace, requests.executor)
    expectCacheAsSent(expected, requests)
  },
)

test('a history that was compacted during the review is not cached', async () => {
  const planned = await plannedOn(FLASH, chinese)
  await dsh.api.get('settings.update', { compactionMode: 'instant' })
  await planned.session.command('/great-plan-compact')
  const expected = await forecast(planned, FLASH)
  const requests = await run(planned, 'in place', FLASH)
  expect(expected.cacheMiss).toBe('compacted')
  expectNear(expected.tokens['in-place'], requests.executor)
  expectCacheAsSent(expected, requests)
})

test('the guess for a summary holds if the summary is a tenth of the history', async () => {
  const planned = await plannedOn(FLASH)
  const { summary: upperBound } = await dsh.api.get('estimate', { review: planned.review })
  const { tokens } = await forecast(planned, PRO)
  dsh.model.on({ kind: 'summary' }, ({ text }) => ({ text: 'x'.repeat(text.length / 10) }))
  const { executor } = await run(planned, 'summary', PRO)
  expectNear(tokens.summary, executor)
  expect(upperBound).toBeGreaterThan(count(textOf(executor)))
})

test('DSH would ask DeepSeek to think on from calls that have no thinking, so a fresh session is advised', async () => {
  const unthinking = { ...FLASH, effort: 'off' }
  const planned = await plannedOn(unthinking, { ...english, steps: [] })
  expect(advise(await forecast(planned, unthinking)).way).toBe('in-place')
  expect(advise(await forecast(planned, FLASH))).toEqual({ way: 'fresh', reason: 'thinking' })

  const { body } = (await run(planned, 'in place', FLASH)).executor
  expect(body.thinking.type).toBe('enabled')
  const call = JSON.stringify(body.messages.findLast(({ role }) => role === 'assistant'))
  expect(call).toContain('exit_plan_mode')
  expect(call).not.toMatch(/thinking|reasoning_content/)
})
