import { expect, test } from 'vitest'
import { UsageReader } from '../../host/dsh/log/usage.ts'
import { usageIn, usageOf } from '../../host/runs/model/usage.ts'

const header = model => ['request/header', { header: { config: { provider: 'p', model } } }]
const step = ['step/start', {}]
const usage = { inputTokens: 100, cacheWriteTokens: 20, cacheReadTokens: 3, outputTokens: 4 }
const reply = ['assistant/message', { usage }]
const counted = (model, times = 1) => ({
  provider: 'p',
  model,
  input: 120 * times,
  cached: 3 * times,
  output: 4 * times,
})

function usageInLog(events, { from = 0, running = false } = {}) {
  const reader = new UsageReader()
  events.forEach(([type, data, surfaceOp], seq) => reader.read({ type, data, seq, surfaceOp }))
  const session = { requests: () => reader.requests, turns: () => [], running: () => running }
  return usageIn(session, { entries: [{ seq: from }], open: true }, Infinity)
}

test('every try and every summary counts once, under its own model', () => {
  const failedTry = ['assistant/attempt', { stream: [{ chunk: { usage } }, { chunk: {} }] }]
  const copy = [...reply, { op: 'replace' }]
  const summary = ['compaction/summary', { provider: 'p', model: 'small', usage }]
  const log = [header('a'), step, failedTry, reply, copy, summary, step, header('b'), reply]
  expect(usageInLog(log)).toMatchObject({ models: [counted('a', 2), counted('small'), counted('b')], unreported: 0 })
})

test('in place, the planning is left out', () => {
  expect(usageInLog([header('a'), step, reply, step, reply], { from: 3 }).models).toEqual([counted('a')])
})

test('a request with no report is missing only once it is over', () => {
  const missing = running => usageInLog([header('a'), step], { running }).unreported
  expect([missing(true), missing(false)]).toEqual([0, 1])
})

test('an older record, and subagents that nobody saw, are said to be missing', () => {
  const seen = { usage: { models: [], unreported: 0, delegated: true } }
  const attempts = [{ seen: {} }, { seen }, { seen, subagents: { models: [counted('a')], unreported: 0 } }]
  expect(usageOf(attempts).attempts.map(({ unseen }) => unseen)).toEqual(['session', 'subagents', null])
})
