import { setImmediate as tick } from 'node:timers/promises'
import fc from 'fast-check'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { execute, retry } from '../../host/approval/execute.ts'
import { recover } from '../../host/runs/recovery.ts'
import { latestSubject } from '../../host/session/subject.ts'
import { planStatus } from '../../host/api/status.ts'
import { scheduler } from './scheduler.ts'
import { DEFAULT_PERMISSION, Disk } from './simulated-host.ts'

// Real disk access would make the order of events depend on the machine instead of the seed.
vi.mock('node:fs/promises', () => ({ stat: async () => ({ isDirectory: () => true }), rm: async () => {} }))

// So would the timer that has a run try again.
beforeAll(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }))
afterAll(() => void vi.useRealTimers())

const common = { model: { provider: 'p', model: 'executor' }, note: '', language: 'en' }
const FRESH = { ...common, route: 'fresh', options: { permission: 'wide' } }

const ACTIONS = {
  'in place': (host, review) => execute(host.services, { ...common, review, route: 'in-place' }),
  'compact': (host, review) => execute(host.services, { ...common, review, route: 'compact', mode: 'instant' }),
  'fresh': (host, review) => execute(host.services, { ...FRESH, review }),
  'fresh, other tab': (host, review) => execute(host.services, { ...FRESH, review, note: 'other' }),
  'retry': (host, review) => retry(host.services, review),
  'cancel': async (host, review) => void host.services.operations.cancel(review),
  'native approve': async host => void host.load('source').answer(true),
  'native dismiss': async host => void host.load('source').answer(false),
}

const move = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom('fresh', 'retry', ...Object.keys(ACTIONS)).map(action => ({ action })) },
  { weight: 14, arbitrary: fc.record({ resume: fc.nat(3), times: fc.integer({ min: 1, max: 5 }) }) },
  { weight: 2, arbitrary: fc.record({ resume: fc.nat(3), times: fc.constant(1), fail: fc.constant(true) }) },
  { weight: 1, arbitrary: fc.constant({ crash: true }) },
)

/** A route, and a rival that arrives part of the way through it. */
const opening = fc.tuple(
  fc.record({ action: fc.constantFrom('fresh', 'in place', 'compact'), resume: fc.constant(0), times: fc.nat(14) }),
  fc.record({ action: fc.constantFrom(...Object.keys(ACTIONS)) }),
)

/** The sessions whose log on disk starts the plan, once for each start. */
function startsOnDisk(disk) {
  return [...disk.sessions].flatMap(([id, { log }]) => log.filter(entry => entry.type === 'step').map(() => id))
}

async function play(moves) {
  const disk = new Disk()
  const { boot, resume, runToRest } = scheduler(disk)
  let host = boot()
  host.add('source').raiseReview('# Plan')
  const { review } = latestSubject(host.load('source')).plan

  const told = []
  let succeeded = false
  const seen = new Set()
  const start = action =>
    void ACTIONS[action](host, review).then(
      execution => {
        succeeded ||= execution !== undefined
        told.push(execution?.sessionId)
      },
      error => {
        seen.add(error.failure?.code)
        if (error.failure?.code === 'already-handled') told.push(error.failure.sessionId)
      },
    )
  const restart = () => {
    host.crashed = true
    // A loser hears of a native approval before that is on disk. Our own success is only ever reported after.
    told.splice(0, Infinity, ...told.filter(id => id !== 'source'))
    if (succeeded) expect(startsOnDisk(disk)).toHaveLength(1)
    host = boot()
    void recover(host.services)
  }
  const standing = async () =>
    (await Promise.all([planStatus(host.services, latestSubject(host.load('source'))), runToRest()]))[0].standing

  for (const { action, crash, resume: index, times = 0, fail } of moves) {
    if (action) start(action)
    if (crash) restart()
    await tick()
    for (let count = 0; count < times; count++) await resume(index, fail)
    expect(disk.executions.length).toBeLessThanOrEqual(1)
    expect(startsOnDisk(disk).length).toBeLessThanOrEqual(1)
  }
  await runToRest()

  // Not lost: whatever happened, the plan has started, or one more click starts it.
  const { state } = await standing()
  seen.add(state)
  for (const { id, state: session } of host.sessions.values()) {
    if (state === 'stalled' && id !== 'source')
      expect(session).toMatchObject({ permission: DEFAULT_PERMISSION, goal: null })
  }
  if (state !== 'executed') start(state === 'stalled' || state === 'uncertain' ? 'retry' : 'fresh')
  await runToRest()

  const starts = startsOnDisk(disk)
  expect(starts).toHaveLength(1)
  expect(disk.executions.length).toBeLessThanOrEqual(1)
  expect(await standing()).toEqual({ state: 'executed', sessionId: starts[0] })
  expect(told.filter(id => id !== undefined && id !== starts[0])).toEqual([])
  expect([...host.sessions.values()].flatMap(session => session.queued())).toEqual([])
  return seen
}

test('no interleaving of requests, failures and crashes doubles or loses an execution', async () => {
  const seen = new Set()
  await fc.assert(
    fc.asyncProperty(opening, fc.array(move, { maxLength: 50, size: 'max' }), async (first, moves) => {
      for (const outcome of await play([...first, ...moves])) seen.add(outcome)
    }),
    { seed: 8472, numRuns: Number(process.env.PROPERTY_RUNS ?? 1500) },
  )
  // The histories reach the cases that the property is about.
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'pending',
      'reopenable',
      'stalled',
      'uncertain',
      'executed',
      'already-handled',
      'review-closed',
      'create-failed',
      'delivery-failed',
      'storage-failed',
      'compaction-cancelled',
    ]),
  )
})
