import { afterEach, expect, test, vi } from 'vitest'
import { countInTitle } from '../../web/dsh/title.ts'
import { createNews, followNews, isBehind } from '../../web/news/news.ts'
import { onStop } from '../../web/news/stops.ts'
import { readTokenLimit } from '../../web/plan/tokens.ts'
import { createStore } from '../../web/store.ts'
import { blocked, cutOff, finished, news } from './plans-fixtures.ts'

afterEach(() => vi.useRealTimers())

test.each([
  ['its session changed later', { changes: { a: 6 } }, true],
  ['its session changed before it was read', { changes: { a: 5 } }, false],
  ['another session changed', { changes: { b: 6 } }, false],
  ['the news no longer reaches back to it', { since: 6 }, true],
  ['DSH restarted', { boot: 'boot-2' }, true],
])('whether a page is behind if %s', (_, change, behind) => {
  expect(isBehind({ boot: 'boot-1', at: 5, sessions: ['a'] }, news(change))).toBe(behind)
})

function watchStops(leads = true) {
  const store = createNews()
  const told = []
  onStop(store, run => told.push(run.title))
  const hear = notable => store.update(heard => ({ ...heard, leads, latest: news({ notable }) }))
  return { told, hear, lead: () => (leads = true) }
}

test('each stop is told at once and once, but not one from before the page loaded', () => {
  const { told, hear } = watchStops()
  hear([cutOff])
  hear([cutOff])
  expect(told).toEqual([])
  hear([cutOff, blocked])
  expect(told).toEqual([blocked.title])
  hear([cutOff, blocked])
  expect(told).toEqual([blocked.title])
  hear([])
  hear([blocked])
  expect(told).toEqual([blocked.title, blocked.title])
})

test('a stop that the user caused is not told', () => {
  const { told, hear } = watchStops()
  for (const notable of [[], [{ ...blocked, byUser: true }]]) hear(notable)
  expect(told).toEqual([])
})

test('a run finishes again only with a new attempt', () => {
  const { told, hear } = watchStops()
  for (const notable of [[], [finished], [], [finished]]) hear(notable)
  expect(told).toHaveLength(1)
  hear([{ ...finished, attempts: finished.attempts + 1 }])
  expect(told).toHaveLength(2)
})

test('a window that takes the lead does not repeat what the one before it told', () => {
  const { told, hear, lead } = watchStops(false)
  hear([])
  hear([blocked])
  lead()
  hear([blocked, finished])
  expect(told).toEqual([finished.title])
})

test('with no locks, as on plain HTTP, a window keeps asking and never has a request held', async () => {
  vi.useFakeTimers()
  const store = createNews()
  const call = vi.fn().mockRejectedValueOnce(new Error('down')).mockResolvedValue({ ok: true, value: news() })
  const stop = followNews({ call }, store)
  await vi.advanceTimersByTimeAsync(0)
  expect(store.getSnapshot().cutOff).toBe(true)
  await vi.advanceTimersByTimeAsync(4000)
  stop()
  await vi.advanceTimersByTimeAsync(4000)
  expect(store.getSnapshot()).toMatchObject({ cutOff: false, latest: news() })
  expect(call.mock.calls.map(([, request]) => request.after)).toEqual([undefined, undefined, undefined])
})

test('the count stays before a title that DSH rewrites, and leaves a number of its own alone', async () => {
  document.title = 'DSH'
  const count = createStore(0)
  const stop = countInTitle(count)
  count.update(() => 2)
  expect(document.title).toBe('(2) DSH')
  document.title = '(7) dwarfs — DSH'
  await vi.waitFor(() => expect(document.title).toBe('(2) (7) dwarfs — DSH'))
  stop()
  expect(document.title).toBe('(7) dwarfs — DSH')
})

test.each([
  [' ', null],
  ['2000000', 2e6],
  ['2,000,000', 2e6],
  [' 2 000 000 ', 2e6],
  ['２，０００', 2000],
  ['1.1M', 1.1e6],
  ['500k', 5e5],
  ['200万', 2e6],
  ...['0', '-5', '1.500', '1,5M', '1e6', 'k', 'lots', '9'.repeat(20)].map(typed => [typed, undefined]),
])('the token limit "%s" is %s', (typed, tokens) => {
  expect(readTokenLimit(typed)).toBe(tokens)
})
