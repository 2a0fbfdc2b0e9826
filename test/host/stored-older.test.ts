// What formats 1 and 2 stored is migrated whole, whatever befalls the migration, and goes on.
import { readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { changesHandlers } from '../../host/api/changes.ts'
import { runHandlers } from '../../host/api/runs.ts'
import { readCard, writeCard } from '../../host/contract.ts'
import { retry } from '../../host/approval/execute.ts'
import { standingOf } from '../../host/approval/standing.ts'
import { latestSubject } from '../../host/session/subject.ts'
import { lineageOf } from '../../host/plan/lineage.ts'
import { latestPlan } from '../../host/plan/plans.ts'
import { wordsDigest } from '../../host/plan/utterances.ts'
import { recover } from '../../host/runs/recovery.ts'
import { runKey } from '../../host/runs/engine/store.ts'
import { targetIdOf } from '../../host/runs/start/target.ts'
import { Disk, SimulatedHost } from './simulated-host.ts'

vi.mock('node:fs/promises', () => ({ stat: async () => ({ isDirectory: () => true }), rm: async () => {} }))

/** Each must open in every later release: add a file for a new format, and never edit one. */
const fixture = name => JSON.parse(readFileSync(new URL(`stored-${name}.json`, import.meta.url), 'utf8'))

function hostWith({ receipts = {}, runs = {}, revisions = {} }) {
  const disk = new Disk()
  for (const [key, value] of Object.entries(receipts)) disk.receipts.set(key, value)
  for (const [key, value] of Object.entries(runs)) disk.olderRuns.set(key, value)
  for (const [key, value] of Object.entries(revisions)) disk.revisions.set(key, value)
  return hostOn(disk)
}

function hostOn(disk, schedule = async () => {}) {
  const host = new SimulatedHost(disk, schedule)
  const { catalog } = host.services.dsh
  const models = ['deepseek-flash', 'deepseek-v4-pro'].map(id => ({ id, efforts: [{ id: 'low' }], takesImages: true }))
  Object.assign(host.services.dsh, {
    catalog: async () => ({ providers: [...(await catalog()).providers, { id: 'deepseek-official', models }] }),
    presets: async () => [{ id: 'standard', broken: null }],
    readImage: async () => ({}),
  })
  return host
}

/** A planner whose plan is the twenty-first event of its log, as in the fixtures. */
function plannerIn(host, { sessionId, callId }, plan, ...later) {
  const planner = host.add(sessionId)
  for (let seq = 0; seq < 20; seq++) planner.log({ type: 'step' })
  for (const entry of [{ type: 'plan', callId, plan, origin: { kind: 'review' } }, ...later]) planner.log(entry)
  host.disk.sessions.set(sessionId, planner.state)
  return planner
}

async function start(host) {
  await host.migrate()
  await recover(host.services)
  return host
}

const pageOf = (host, sessionId) => runHandlers(host.services).runs({ sessionId })
const recordsOn = ({ receipts, olderRuns, runs, revisions }) =>
  structuredClone({ receipts, olderRuns, runs, revisions })

const firstMessageIn = (host, sessionId) =>
  host
    .load(sessionId)
    .entries()
    .find(({ message }) => message).message

describe('format 2', () => {
  const stored = fixture('format-2')
  const stalled = Object.values(stored.receipts).find(({ state }) => state === 'stalled')
  const [record] = Object.values(stored.runs)
  const ref = { sessionId: stalled.review.sessionId, planSeq: 20, number: 0 }

  const [markup] = Object.values(fixture('revisions-2'))
  const revisions = { [ref.sessionId]: { ...markup, planSeq: 20 } }

  function before() {
    const host = hostWith({ ...stored, revisions })
    plannerIn(host, stalled.review, stalled.order.text.slice(...stalled.order.planAt), {
      type: 'card',
      text: stored.cards[0],
    })
    return host
  }
  const upgraded = () => start(before())

  test('the files that DSH reported still show, with no diff', async () => {
    const { services } = await upgraded()
    const { phases, asPlanned, gap, unchanged } = await changesHandlers(services)['run.files']({ run: ref })
    const files = [{ path: 'marker.txt', added: 1, deleted: 0 }]
    expect([phases[0].files, asPlanned, gap, unchanged]).toEqual([files, files, { reason: 'not-taken' }, []])
  })

  test('a run and its receipt become one record, whole, and the older ones go', async () => {
    const { disk } = await upgraded()
    const [{ seen, attempt: _attempt, ...executor }] = record.executors
    const { text, planAt, phase, model, note } = stalled.order
    expect([...disk.runs.values()]).toMatchObject([
      {
        version: 4,
        run: {
          ref,
          setup: record.setup,
          attempts: [
            { ...executor, seen },
            {
              position: 1,
              sessionId: stalled.targetId,
              model,
              note,
              handoff: { state: 'stalled', text, planAt, phase, failure: stalled.failure },
            },
          ],
        },
      },
    ])
    expect([disk.olderRuns.size, disk.receipts.size]).toEqual([0, 0])
    expect(stored.cards.map(readCard)).toMatchObject([
      { kind: 'started', phases: 3 },
      { kind: 'received', run: { number: 0 }, phase: { position: 0 } },
    ])
  })

  test('it goes on, in the session and under the ids that format 2 would have used', async () => {
    const host = await upgraded()
    const handlers = runHandlers(host.services)
    const [{ can }] = (await handlers.runs(ref)).runs
    const { sessionId } = await handlers['run.start']({ slot: can.retry })
    const { text, deliveryId } = firstMessageIn(host, sessionId)
    expect([sessionId, deliveryId]).toEqual([stalled.targetId, stalled.order.deliveryId])
    // It is numbered as the plan is, whose fourth phase was left out.
    expect(text).toMatch(/Yours is 2\/4[^]*Be brief\./)
    expect(text).toContain(stalled.order.text.slice(stalled.order.text.indexOf('\n\n'), stalled.order.planAt[1]))
    const run = host.services.runs.get(ref)
    expect(run.attempts.map(attempt => targetIdOf(run, attempt, 0))).toEqual([
      record.executors[0].sessionId,
      stalled.targetId,
    ])
  })

  test('an edit and comments go whole to the plan that they were last written for', async () => {
    const host = before()
    const planner = host.load(ref.sessionId)
    planner.log({ type: 'plan', callId: 'other', plan: '# Other', origin: { kind: 'file', path: 'a.md' } })
    await start(host)
    const plans = planner.entries().filter(({ type }) => type === 'plan')
    const found = plans.map(plan => host.services.revisions.get({ ...ref, ...lineageOf(planner.entries(), plan) }))
    expect(found).toEqual([{ ...revisions[ref.sessionId], version: undefined }, undefined])
    expect([...host.disk.revisions.values()]).toEqual([{ ...revisions[ref.sessionId], version: 3 }])
  })

  test('a finished run keeps its age, so that it evicts no newer one', async () => {
    const host = before()
    host.disk.olderRuns.set(Object.keys(stored.runs)[0], { ...record, ended: true, finishedAt: 1234 })
    await host.migrate()
    expect([...host.disk.runs.values()]).toMatchObject([{ savedAt: 1234, run: { endedAt: 1234 } }])
  })

  test.each(['is killed', 'fails'])('a migration that %s at any step ends the same at the next start', async fate => {
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => void vi.useRealTimers())
    async function outcomeOn(disk) {
      const { runs } = await pageOf(await start(hostOn(disk)), ref.sessionId)
      return { ...recordsOn(disk), runs }
    }
    const expected = await outcomeOn(before().disk)
    let at = 0
    for (let struck = true; struck; at++) {
      const { disk } = before()
      const killed = Promise.withResolvers()
      let steps = 0
      const host = hostOn(disk, async () => {
        if (steps++ !== at) return
        if (fate === 'fails') throw new Error('disk full')
        host.crashed = true
        killed.resolve()
      })
      await Promise.race([host.migrate(), killed.promise])
      struck = steps > at
      expect(await outcomeOn(disk)).toEqual(expected)
    }
    // Two sessions are opened, two records written and four deleted, at the least.
    expect(at).toBeGreaterThan(8)
  })

  test('on a full disk the run and the edit still show, and the older records stay', async () => {
    const host = before()
    const untouched = recordsOn(host.disk)
    for (const table of Object.values(host.tables)) table.put = () => Promise.reject(new Error('disk full'))
    await host.migrate()
    const { runs } = await pageOf(host, ref.sessionId)
    expect(runs).toMatchObject([{ phases: [{ state: 'done' }, { state: 'failed' }, { state: 'waiting' }] }])
    expect(recordsOn(host.disk)).toEqual(untouched)
    const entries = host.load(ref.sessionId).entries()
    expect(host.services.revisions.get({ ...ref, ...lineageOf(entries, entries[20]) }).revision).toEqual(
      markup.revision,
    )
  })

  test.each([
    ['its new record is damaged', ({ disk }) => disk.runs.set(runKey(ref), { version: 4, run: 'damaged' })],
    ['its new record is a later release’s', ({ disk }) => disk.runs.set(runKey(ref), { version: 99 })],
    ['its older record is damaged', ({ disk }) => disk.olderRuns.set(Object.keys(stored.runs)[0], { version: 2 })],
    ['a receipt is damaged', ({ disk }) => disk.receipts.set(Object.keys(stored.receipts)[1], null)],
    ['the file of receipts is damaged', ({ tables }) => (tables.receipts.damage = { code: 'storage-damaged' })],
  ])('if %s, no record of the run changes, and the run is reported and starts nothing', async (_, damage) => {
    const host = before()
    host.disk.revisions.clear()
    damage(host)
    const untouched = recordsOn(host.disk)
    await start(host)
    expect(await pageOf(host, ref.sessionId)).toMatchObject({
      storage: { code: 'record-unreadable' },
      runs: [{ can: { next: null, retry: null, runAgain: null } }],
    })
    expect(recordsOn(host.disk)).toEqual(untouched)
  })

  test('records wait for a planner whose log does not load, and go with one that is deleted', async () => {
    const { disk } = before()
    const untouched = recordsOn(disk)
    const host = hostOn(disk)
    host.services.dsh.open = () => Promise.reject(new Error('bad log'))
    await host.migrate()
    expect(recordsOn(disk)).toEqual(untouched)
    disk.sessions.clear()
    await hostOn(disk).migrate()
    expect(Object.values(recordsOn(disk)).map(({ size }) => size)).toEqual([0, 0, 0, 0])
  })
})

describe('format 1', () => {
  const stored = fixture('format-1')

  test('a stalled hand-off is retried with the message that was approved', async () => {
    const receipt = structuredClone(stored.receipts['session-a#20'])
    receipt.order.words = wordsDigest({ planning: [] })
    const host = hostWith({ receipts: { 'session-a#20': receipt } })
    const planner = plannerIn(host, receipt.review, '# Plan')
    await start(host)
    const { images, location, preset, permission } = receipt.order
    expect([...host.disk.runs.values()]).toMatchObject([{ run: { setup: { images, location, preset, permission } } }])
    expect(await retry(host.services, latestPlan(planner.id, planner.entries()).review)).toMatchObject({
      sessionId: 'session-s',
    })
    expect(firstMessageIn(host, 'session-s').text).toBe(receipt.order.text)
  })

  test.each([
    ['with no card, it becomes the run', false, 1],
    ['beside its card, it adds nothing', true, 0],
  ])('a finished receipt keeps its plan from running again: %s', async (_, hasCard, records) => {
    const receipt = { ...stored.receipts['session-b#7'], planSeq: 20 }
    const host = hostWith({ receipts: { 'session-b#20': receipt } })
    plannerIn(host, receipt.review, '# Plan', ...(hasCard ? [{ type: 'card', text: stored.cards[0] }] : []))
    await start(host)
    const standing = await standingOf(host.services, latestSubject(host.load('session-b')))
    expect(standing).toMatchObject({ state: 'executed', sessionId: 'session-t', grounds: { request: 'digest' } })
    expect([host.disk.receipts.size, host.disk.runs.size]).toEqual([0, records])
  })

  test('a run shows from its cards alone, in planner and executor, and looking stores nothing', async () => {
    const host = hostWith({})
    host.onProgress = () => {}
    const [started, received] = stored.cards
    const planner = plannerIn(host, readCard(started).review, '# Plan', { type: 'card', text: started })
    const { deliveryId } = latestPlan(planner.id, planner.entries())
    const executor = host.add('session-t')
    const card = { type: 'card', text: writeCard({ ...readCard(received), deliveryId }) }
    for (const entry of [
      { type: 'message', message: { text: 'Go on.', images: [] } },
      card,
      { type: 'answer', text: 'Finished.' },
      { type: 'turn-end', reason: 'completed' },
    ])
      executor.log(entry)
    for (const { id } of [planner, executor]) {
      expect((await runHandlers(host.services).runs({ sessionId: id })).runs).toMatchObject([
        {
          route: 'fresh',
          state: 'done',
          phases: [{ sessionId: 'session-t', modelName: 'deepseek-v4-pro', answer: 'Finished.' }],
          can: { runAgain: { run: { number: 1 } } },
        },
      ])
    }
    expect(host.services.runs.list()).toEqual([])
  })
})

describe('a run in place whose executor only talked', () => {
  const review = { sessionId: 'planner', callId: 'call' }
  const talk = at => [
    { type: 'step' },
    { type: 'answer', text: 'Nothing needs changing.' },
    { type: 'turn-end', reason: 'completed', acted: false, at },
  ]
  const approval = { type: 'verdict', approved: true, feedback: '' }
  const executors = [{ position: 0, attempt: 0, sessionId: 'planner', note: '', summaries: [] }]

  async function stateAfter(entries, runs = {}) {
    const host = hostWith({ runs })
    host.onProgress = () => {}
    plannerIn(host, review, '# Plan', ...entries)
    return (await pageOf(await start(host), 'planner')).runs.map(({ state }) => state)
  }

  test.each([
    ['with a record', { 'planner#20#0': { version: 2, executors, finishedAt: 5 } }],
    ['with none', {}],
  ])('stays done after the upgrade, %s', async (_, runs) => {
    expect(await stateAfter([approval, ...talk(5)], runs)).toEqual(['done'])
  })

  test('stays done through talk after the upgrade', async () => {
    expect(await stateAfter([approval, ...talk(5), ...talk(Infinity)])).toEqual(['done'])
  })

  test('needs the user if it began after the upgrade, whatever the planner said before', async () => {
    const { deliveryId } = latestPlan('planner', [{ type: 'plan', seq: 20, callId: 'call', plan: '# Plan' }])
    const delivery = { type: 'message', message: { deliveryId, text: 'Go.', images: [] } }
    expect(await stateAfter([...talk(5), delivery, ...talk(Infinity)])).toEqual(['needs-you'])
  })
})
