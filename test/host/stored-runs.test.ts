// Runs of every format open whole, and go on.
import { readFileSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { changesHandlers } from '../../host/api/changes.ts'
import { runHandlers } from '../../host/api/runs.ts'
import { LIMITS, readCard, writeCard } from '../../host/contract.ts'
import { retry } from '../../host/execution/execute.ts'
import { latestPlan } from '../../host/plan/plans.ts'
import { wordsDigest } from '../../host/plan/utterances.ts'
import { recover } from '../../host/runs/recovery.ts'
import { runKey, Runs } from '../../host/runs/store.ts'
import { targetIdOf } from '../../host/runs/target.ts'
import { viewOf } from '../../host/runs/view.ts'
import { Disk, memoryTable, SimulatedHost } from './simulated-host.ts'

vi.mock('node:fs/promises', () => ({ stat: async () => ({ isDirectory: () => true }) }))

/** Each must open in every later release: add a file for a new format, and never edit one. */
const fixture = format => JSON.parse(readFileSync(new URL(`stored-format-${format}.json`, import.meta.url), 'utf8'))
const DAY_MS = 86_400_000

function hostWith({ receipts = {}, runs = {} }) {
  const disk = new Disk()
  for (const [key, value] of Object.entries(receipts)) disk.receipts.set(key, value)
  for (const [key, value] of Object.entries(runs)) disk.olderRuns.set(key, value)
  const host = new SimulatedHost(disk, async () => {})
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
  return planner
}

const firstMessageIn = (host, sessionId) =>
  host
    .load(sessionId)
    .entries()
    .find(({ message }) => message).message

describe('format 2', () => {
  const stored = fixture(2)
  const stalled = Object.values(stored.receipts).find(({ state }) => state === 'stalled')
  const [record] = Object.values(stored.runs)
  const ref = { sessionId: stalled.review.sessionId, planSeq: 20, number: 0 }

  async function upgraded() {
    const host = hostWith(stored)
    plannerIn(host, stalled.review, stalled.order.text.slice(...stalled.order.planAt), {
      type: 'card',
      text: stored.cards[0],
    })
    await recover(host.services)
    return host
  }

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
        version: 3,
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
    expect([disk.olderRuns.size, [...disk.receipts.values()].filter(({ state }) => state !== 'done')]).toEqual([0, []])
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
})

describe('format 1', () => {
  const stored = fixture(1)

  test('a stalled hand-off is retried with the message that was approved', async () => {
    const receipt = structuredClone(stored.receipts['session-a#20'])
    receipt.order.words = wordsDigest({ planning: [] })
    const host = hostWith({ receipts: { 'session-a#20': receipt } })
    const planner = plannerIn(host, receipt.review, '# Plan')
    await recover(host.services)
    const { images, location, preset, permission } = receipt.order
    expect([...host.disk.runs.values()]).toMatchObject([{ run: { setup: { images, location, preset, permission } } }])
    expect(await retry(host.services, latestPlan(planner.id, planner.entries()).review)).toMatchObject({
      sessionId: 'session-s',
    })
    expect(firstMessageIn(host, 'session-s').text).toBe(receipt.order.text)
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

describe('format 3', () => {
  const [[key, stored]] = Object.entries(fixture(3).runs)
  const copy = (number, change, savedAt) => {
    const run = {
      ...stored.run,
      ref: { ...stored.run.ref, number },
      attempts: stored.run.attempts.slice(0, 1),
      ...change,
    }
    return [runKey(run.ref), { ...stored, run, savedAt }]
  }

  function hostHolding(row) {
    const disk = new Disk()
    disk.runs.set(...row)
    return new SimulatedHost(disk, async () => {})
  }

  test('opens whole, under its key', () => {
    const warn = vi.fn()
    const runs = new Runs(memoryTable(new Map([[key, stored]])), warn, () => {})
    expect([runs.get(stored.run.ref), warn.mock.calls]).toEqual([{ ...stored.run, automatic: 'paused' }, []])
  })

  test('one from before there were checkpoints shows the files that were recorded', async () => {
    const files = [{ path: 'marker.txt', added: 1, deleted: 0 }]
    const [first] = stored.run.attempts
    const seen = { ...first.seen, changes: { files, unlisted: 0, fileToolsOnly: false } }
    const host = hostHolding(
      copy(0, { attempts: [{ ...first, summaries: [{ turn: 1, files, unlisted: 0 }], seen }] }, 1),
    )
    const { phases, asPlanned, gap } = await changesHandlers(host.services)['run.files']({ run: stored.run.ref })
    expect([phases[0].files, asPlanned, gap]).toEqual([files, files, { reason: 'not-taken' }])
  })

  test('one with checks, checkpoints, an undo, an edit and tokens opens whole, and stands where it stood', () => {
    const [row] = Object.entries(fixture('3-checked').runs)
    const { run } = row[1]
    const opened = hostHolding(row).services.runs.get(run.ref)
    expect(opened).toMatchObject(run)
    expect(viewOf(opened)).toMatchObject({
      phases: [
        { state: 'done', lastCheck: { outcome: 'passed' }, pauseAfter: true, versions: [0] },
        { state: 'done', versions: [1] },
        { state: 'waiting' },
      ],
      edits: [{ source: 'tab' }],
      undo: { phases: [{ undo: true }, { undo: true }, { undone: true }], reinstate: { position: 2 } },
      usage: { limit: 5_000_000, attempts: [{ models: [{ input: 28_063 }] }, {}, {}] },
    })
  })

  test('the oldest finished runs and the abandoned ones are evicted, but none whose message may be on its way', async () => {
    const now = Date.now()
    const uncertain = {
      attempts: [{ ...stored.run.attempts[1], handoff: { ...stored.run.attempts[1].handoff, state: 'uncertain' } }],
    }
    const kept = [
      copy(0, {}, now - (LIMITS.abandonedRunDays - 1) * DAY_MS),
      copy(1, uncertain, 0),
      ...Array.from({ length: LIMITS.finishedRuns }, (_, index) => copy(10 + index, { endedAt: 1 }, 10 + index)),
    ]
    const rows = new Map([
      ...kept,
      copy(2, {}, now - (LIMITS.abandonedRunDays + 1) * DAY_MS),
      copy(3, { endedAt: 1 }, 9),
    ])
    await new Runs(memoryTable(rows), vi.fn(), () => {}).evict()
    expect([...rows.keys()]).toEqual(kept.map(([name]) => name))
  })

  test('a decision that cannot be saved does not hold, and a fact does and is saved later', async () => {
    const rows = new Map([[key, stored]])
    let full = true
    const runs = new Runs(
      memoryTable(rows, async () => {
        if (full) throw new Error('disk full')
      }),
      vi.fn(),
      () => {},
    )
    const { ref, attempts } = stored.run
    runs.note(ref, { type: 'marked', sessionId: attempts[0].sessionId })
    for (const write of [runs.save(ref), runs.commit(ref, { type: 'ended', at: 1 })]) {
      await expect(write).rejects.toMatchObject({ failure: { code: 'storage-failed' } })
    }
    full = false
    await runs.save(ref)
    const { run } = rows.get(key)
    expect([run.endedAt, attempts[0].marked, run.attempts[0].marked]).toEqual([undefined, undefined, true])
  })
})
