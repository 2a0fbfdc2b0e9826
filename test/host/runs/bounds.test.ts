// Whatever the executors of an automatic run do, its requests are bounded by its limit, and none starts past it.
import { modelNamed, World } from './world.ts'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { LIMITS } from '../../../host/contract.ts'

const LEAST_TOKENS = 1000
const ENDINGS = { prose: 'silent', outage: 'outage', blocked: 'blocked' }

/** Its executors play their moves round and round, one request for each, and heed nothing that they are told. */
class Unruly extends World {
  moves: { kind: string; tokens: number }[] = []
  /** The tokens that had been used when each request started, and the limit at that moment. */
  readonly requests: { used: number; limit: number }[] = []
  used = 0
  limit = 0

  protected override async act(session): Promise<void> {
    session.ending = 'silent'
    for (let repeats = 0; !session.isStopping();) {
      const halt = this.host.beforeRequest(session, repeats)
      if (halt) return session.halt(halt)
      const { kind, tokens } = this.moves[this.requests.length % this.moves.length]
      this.requests.push({ used: this.used, limit: this.limit })
      if (this.requests.length > 1000) throw new Error('The run is not bounded.')
      this.used += tokens
      session.log({ type: 'step' })
      const reported = [{ ...modelNamed('executor'), input: tokens, cached: 0, output: 0 }]
      session.state.requests = [...session.requests(), { seq: session.entries().at(-1).seq, tokens: reported }]
      repeats = kind === 'same call' ? repeats + 1 : 0
      if (kind in ENDINGS) return void (session.ending = ENDINGS[kind])
      if (kind === 'report') await this.#report(session)
    }
  }

  async #report(session): Promise<void> {
    const report = { status: 'done', notes: 'Done.' }
    session.ending = undefined
    const call = this.host.tools.get('finish_phase').run(report, session, new AbortController().signal)
    if ((await Promise.allSettled([call]))[0].status === 'fulfilled') session.log({ type: 'report', ...report })
    session.ending = 'silent'
  }
}

async function started(moves, { limit = 1_000_000, checks = [], ...request }) {
  const world = Object.assign(new Unruly(), { moves, limit })
  world.disk.checks.push(...checks)
  await world.planned(2)
  await world.get('settings.update', { checkpoints: false })
  await world.execute(2, { automatic: true, checks: ['check', 'check'], tokenLimit: limit, ...request })
  return world
}

const each = (...kinds) => kinds.map(kind => ({ kind, tokens: LEAST_TOKENS }))
const FAILING = Array(20).fill(false)
const STRONGER = { strongerModel: modelNamed('stronger') }
const modelsIn = ({ starts }) => starts.map(({ model }) => model)

test('past its limit an executor makes no request, no click starts one, and a higher limit sends it on', async () => {
  const world = await started(each('call', 'call', 'call', 'call', 'report', 'prose'), { limit: 2500 })
  const { ref, ...run } = await world.tab()
  expect(run).toMatchObject({ state: 'needs-you', reason: 'token-limit', needsUser: true, can: { continue: null } })
  expect(await world.click('run.start', { slot: { run: ref, position: 0, attempt: 1 } })).toBe('past-token-limit')
  await world.click('run.limit', { run: ref, tokens: 2900 })
  expect(world.requests).toHaveLength(3)
  await world.click('run.limit', { run: ref, tokens: 20_000 })
  expect([(await world.tab()).state, world.starts.map(({ slot }) => slot)]).toEqual(['done', ['0-0-0', '0-1-0']])
})

test('a higher limit does not send on the subagents of a phase that the user has marked done', async () => {
  const world = await started(each('call'), { limit: 1500, automatic: false })
  const { ref, can } = await world.tab()
  const resumeSubagents = vi.spyOn(world.host.load(world.starts[0].sessionId), 'resumeSubagents')
  await world.click('run.markDone', { slot: can.markDone })
  await world.click('run.limit', { run: ref, tokens: null })
  expect([(await world.tab()).reason, resumeSubagents.mock.calls]).toEqual(['click', []])
})

test('a report stands though the limit takes its closing message', async () => {
  const world = await started(each('report', 'prose'), { limit: 500 })
  const { ref, ...run } = await world.tab()
  expect(run).toMatchObject({ state: 'waiting', reason: 'token-limit', phases: [{ state: 'done' }, {}] })
  await world.click('run.limit', { run: ref, tokens: null })
  expect(world.starts).toHaveLength(2)
})

test('a finished run offers neither a redo nor fixes while it is past its limit', async () => {
  const world = await started(each('report', 'prose'), {})
  const { ref, undo } = await world.tab()
  const comment = { id: 'a', path: 'a', line: 1, text: 'Rename it.', quote: { before: [], own: '+a', after: [] } }
  await world.click('run.comment', { run: ref, comment })
  await world.click('run.limit', { run: ref, tokens: 1 })
  expect(await world.tab()).toMatchObject({
    state: 'done',
    can: { fixes: null, phaseAgain: null, runAgain: expect.anything() },
    fixesObstacle: 'token-limit',
    undo: { phases: [{ redo: null }, { redo: null }] },
  })
  await world.click('run.limit', { run: ref, tokens: null })
  expect(await world.tab()).toMatchObject({ can: { fixes: { position: 2 } }, fixesObstacle: null, undo })
})

test.each([
  ['repeats one call', each('same call'), LIMITS.repeatedCalls, 'repeating'],
  ['reports with no tries left', each('report'), LIMITS.checkFailures + 1, 'check-failed'],
  ['fails twice and ends in prose', each('report', 'report', 'prose'), 3, 'check-failed'],
])('an executor that %s has given up', async (_, moves, requests, reason) => {
  const world = await started(moves, { checks: FAILING, ...STRONGER })
  expect(modelsIn(world)).toEqual(['executor', 'stronger'])
  expect(world.host.load(world.starts[0].sessionId).requests()).toHaveLength(requests)
  expect(await world.tab()).toMatchObject({ state: 'needs-you', reason })
})

test('a run that goes by hand lets an executor repeat a call, and stops one that keeps reporting', async () => {
  const moves = each(...Array(LIMITS.repeatedCalls + 1).fill('same call'), ...Array(9).fill('report'))
  const world = await started(moves, { checks: FAILING, automatic: false })
  expect(world.requests).toHaveLength(LIMITS.repeatedCalls + 1 + LIMITS.checkFailures + 1)
  expect(await world.tab()).toMatchObject({ state: 'needs-you', reason: 'check-failed' })
})

const stretch = fc
  .tuple(
    fc.constantFrom('call', 'same call', 'report', 'report', 'prose', 'outage', 'blocked'),
    fc.constantFrom(1, 1, 2, 5, 12),
    fc.integer({ min: LEAST_TOKENS, max: 3000 }),
  )
  .map(([kind, times, tokens]) => Array.from({ length: times }, () => ({ kind, tokens })))

test('an automatic run makes a bounded number of requests, and none past its limit', async () => {
  const reasons = new Set()
  await fc.assert(
    fc.asyncProperty(
      fc.array(stretch, { minLength: 1, maxLength: 5 }),
      fc.array(fc.integer({ min: 1, max: 25_000 }), { minLength: 1, maxLength: 3 }),
      fc.array(fc.constantFrom(true, false, false), { maxLength: 8 }),
      fc.constantFrom({}, STRONGER),
      async (moves, [limit, ...raises], checks, stronger) => {
        const world = await started(moves.flat(), { limit, checks, ...stronger })
        for (const raise of [...raises, 0]) {
          const { ref, state, reason, needsUser, can } = await world.tab()
          reasons.add(reason ?? state)
          expect(state === 'done' || state === 'retrying' || needsUser).toBe(true)
          if (can.continue !== null) await world.click('run.continue', { run: ref, position: can.continue })
          if ((await world.tab()).state === 'done') break
          await world.click('run.limit', { run: ref, tokens: (world.limit += raise) })
        }
        world.close()
        expect(world.requests.filter(request => request.used > request.limit)).toEqual([])
        expect(world.requests.length).toBeLessThanOrEqual(world.limit / LEAST_TOKENS + 1)
      },
    ),
    { seed: 8472, numRuns: Number(process.env.PROPERTY_RUNS ?? 60) },
  )
  expect([...reasons]).toEqual(expect.arrayContaining(['token-limit', 'repeating', 'check-failed', 'reported', 'done']))
})
