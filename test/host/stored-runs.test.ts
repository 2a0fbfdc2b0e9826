// Runs of format 3 open whole, and runs are evicted and saved as they should be.
import { readFileSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { changesHandlers } from '../../host/api/changes.ts'
import { LIMITS } from '../../host/contract.ts'
import { readRunRecord } from '../../host/migrate/run-records.ts'
import { runKey, RunStore } from '../../host/runs/engine/store.ts'
import { viewOf } from '../../host/runs/view/view.ts'
import { inFormat4 } from './in-format-4.ts'
import { Disk, memoryTable, SimulatedHost } from './simulated-host.ts'

/** Each must open in every later release: add a file for a new format, and never edit one. */
const fixture = format => JSON.parse(readFileSync(new URL(`stored-format-${format}.json`, import.meta.url), 'utf8'))
const DAY_MS = 86_400_000

const storeOf = (table, warn = vi.fn()) => new RunStore(table, { warn, glance: () => ({ atWork: false }) }, () => {})

describe('format 3', () => {
  const [[key, original]] = Object.entries(fixture(3).runs)
  const stored = readRunRecord(original)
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
    const runs = storeOf(memoryTable(new Map([[key, stored]])), warn)
    expect([runs.get(stored.run.ref), warn.mock.calls]).toEqual([
      { ...inFormat4(original).run, automatic: 'paused' },
      [],
    ])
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
    const [[name, record]] = Object.entries(fixture('3-checked').runs)
    const { run } = inFormat4(record)
    const opened = hostHolding([name, readRunRecord(record)]).services.runs.get(run.ref)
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
    await storeOf(memoryTable(rows)).evict()
    expect([...rows.keys()]).toEqual(kept.map(([name]) => name))
  })

  test('a decision that cannot be saved does not hold, and a fact does and is saved later', async () => {
    const rows = new Map([[key, stored]])
    let full = true
    const runs = storeOf(
      memoryTable(rows, async () => {
        if (full) throw new Error('disk full')
      }),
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
