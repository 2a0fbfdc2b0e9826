import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { execute } from '../../host/approval/execute.ts'
import { latestSubject } from '../../host/session/subject.ts'
import { START_TIMEOUT_MS } from '../../host/session/delivery.ts'
import { Disk, SimulatedHost } from './simulated-host.ts'

vi.mock('node:fs/promises', () => ({ stat: async () => ({ isDirectory: () => true }), rm: async () => {} }))
beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

test.each([
  ['in-place', false, 'start-unconfirmed'],
  ['in-place', true, 'start-unconfirmed'],
  ['fresh', true, 'delivery-uncertain'],
])('%s (dismissed: %s) answers %s when the agent loop hangs', async (route, dismissed, code) => {
  let hanging = false
  // The waits that cannot fail are the agent loop's own.
  const host = new SimulatedHost(new Disk(), canFail =>
    hanging && !canFail ? new Promise(() => {}) : Promise.resolve(),
  )
  const source = host.add('source')
  source.raiseReview('# Plan')
  if (dismissed) source.answer(false)
  await vi.advanceTimersByTimeAsync(0)
  hanging = true

  const request = { review: latestSubject(source).plan.review, route, options: {}, note: '', language: 'en' }
  let failure
  void execute(host.services, request).catch(error => {
    failure = error.failure
  })
  await vi.advanceTimersByTimeAsync(START_TIMEOUT_MS - 1)
  expect(failure).toBeUndefined()
  await vi.advanceTimersByTimeAsync(START_TIMEOUT_MS + 2)
  expect(failure).toMatchObject({ code })
})
