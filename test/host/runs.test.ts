import { readFileSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { LIMITS, readCard, writeCard } from '../../host/contract.ts'
import { runHandlers } from '../../host/api/runs.ts'
import { latestPlan } from '../../host/plan/plans.ts'
import { changesOf, fileLists } from '../../host/plan/runs/changes.ts'
import { endedWell, progressOf, workIn } from '../../host/plan/runs/progress.ts'
import { Receipts } from '../../host/storage/receipts.ts'
import { Runs } from '../../host/storage/runs.ts'
import { Disk, memoryTable, SimulatedHost } from './simulated-host.ts'

const fixture = format => JSON.parse(readFileSync(new URL(`stored-format-${format}.json`, import.meta.url), 'utf8'))
const rowsOf = rows => new Map(Object.entries(rows))

const said = { type: 'message', message: { text: 'Go on.' } }
const report = status => ({ type: 'report', status, notes: status })
const end = (reason = 'completed') => ({ type: 'turn-end', reason, at: 1 })
const todos = (...statuses) => ({ type: 'todos', todos: statuses.map(status => ({ content: status, status })) })
const logOf = entries => entries.map((entry, seq) => ({ ...entry, seq }))

function stateOf(entries, { phased = true, running = false } = {}) {
  const { state, reason } = progressOf(
    { running: () => running, asking: () => false, timeOf: () => 0 },
    workIn(logOf(entries), undefined, phased),
    phased,
  )
  return reason ?? state
}

describe('progress', () => {
  test.each([
    ['done', true, [report('done'), end()]],
    ['done', true, [report('blocked'), end(), said, report('done'), end()]],
    ['done', false, [report('done'), end('aborted'), said, end()]],
    ['done', false, [report('done'), end('interrupted')]],
    ['blocked', false, [report('done'), end(), said, report('blocked'), end()]],
    ['no-report', false, [report('blocked'), end(), said, end()]],
    ['no-report', false, [todos('completed'), end()]],
    ['stopped', false, [end(), said, { type: 'step' }]],
    ['done', false, [report('done'), end(), said, { type: 'step' }]],
    ['no-report', false, [end('max-tokens')]],
  ])('a phase is %s, and the next may follow unasked: %s (%#)', (state, follows, entries) => {
    expect([stateOf(entries), endedWell(logOf(entries))]).toEqual([state, follows])
  })

  test('a run without phases stops following its session once the work is over, or planning begins', () => {
    const later = { phased: false, running: true }
    expect(stateOf([todos('pending'), end(), said], later)).toBe('running')
    expect(stateOf([todos('completed'), end(), said, end('error'), said], later)).toBe('done')
    expect(stateOf([end('aborted'), { type: 'plan-mode', active: true }, said, end(), said], later)).toBe('stopped')
  })
})

describe('changed files', () => {
  const file = (path, added = 1, deleted = 0) => ({ path, added, deleted })

  test('match partial paths, folders and line numbers, and are summed over phases', () => {
    const plan = '# Plan\n\nEdit `api/users.ts:42`, `/repo/README.md`, all of `locale/` and `gone.ts`.\n'
    const phases = [
      [file('src/api/users.ts', 2, 1), file('locale/zh.json')],
      [file('src/api/users.ts'), file('README.md'), file('src/superusers.ts')],
    ]
    expect(
      fileLists(
        plan,
        phases.map(files => ({ files, unlisted: 1, fileToolsOnly: false })),
        '/repo',
      ),
    ).toEqual({
      asPlanned: [file('README.md'), file('locale/zh.json'), file('src/api/users.ts', 3, 1)],
      unplanned: [file('src/superusers.ts')],
      unchanged: ['gone.ts'],
      fileToolsOnly: false,
      unlisted: 2,
    })
  })

  test('a turn whose summary is lost counts by its file tools, and says so', () => {
    const turn = (number, path, mayHaveChanged) => ({
      number,
      endSeq: number * 10,
      mayHaveChanged,
      edits: [{ seq: number * 10 - 1, path, hunks: [{ before: 'a\nb', after: 'a\nc\nd\n' }] }],
    })
    const turns = [turn(1, 'summed.ts', true), turn(2, 'undone.ts', false), turn(3, '/repo/src/../lost.ts', true)]
    const session = {
      tracksChanges: () => true,
      turns: () => turns,
      location: () => ({ directory: '/repo', project: '/repo' }),
    }
    expect(
      changesOf(session, { entries: logOf([said]), open: true }, [
        { turn: 1, files: [file('summed.ts', 9)], unlisted: 0 },
      ]),
    ).toEqual({ files: [file('lost.ts', 2, 1), file('summed.ts', 9)], unlisted: 0, fileToolsOnly: true })
  })
})

describe('stored runs', () => {
  const FORMAT_2 = fixture(2)

  test('format 2 opens whole', () => {
    const warn = vi.fn()
    const [receipts, runs] = [
      new Receipts(memoryTable(rowsOf(FORMAT_2.receipts)), warn),
      new Runs(memoryTable(rowsOf(FORMAT_2.runs)), warn),
    ]
    for (const stored of Object.values(FORMAT_2.receipts))
      expect({ ...receipts.for({ ...stored, seq: stored.planSeq }), version: 2 }).toEqual(stored)
    for (const [key, stored] of Object.entries(FORMAT_2.runs)) {
      const [sessionId, planSeq, number] = key.split('#')
      expect({ ...runs.get({ sessionId, planSeq, number }), version: 2 }).toEqual(stored)
    }
    expect(FORMAT_2.cards.map(readCard)).toMatchObject([
      { kind: 'started', phases: 3 },
      { kind: 'received', run: { number: 0 }, phase: { position: 0 } },
    ])
    expect(warn).not.toHaveBeenCalled()
  })

  test('a receipt of format 1 becomes format 2 when it is next written, under the same key', async () => {
    const stored = fixture(1).receipts['session-a#20']
    const rows = rowsOf({ 'session-a#20': stored })
    const receipts = new Receipts(memoryTable(rows), vi.fn())
    await receipts.save(receipts.unfinished()[0])
    expect([...rows]).toEqual([['session-a#20', { ...stored, version: 2 }]])
  })

  test('a run of format 1 shows from its cards alone, in planner and executor', async () => {
    const host = new SimulatedHost(new Disk(), async () => {})
    const [started, received] = fixture(1).cards
    const planner = host.add('session-b')
    for (const entry of [
      { type: 'plan', callId: 'call_1', plan: '# Plan', origin: { kind: 'review' } },
      { type: 'card', text: started },
    ])
      planner.log(entry)
    const { deliveryId } = latestPlan(planner.id, planner.entries())
    const executor = host.add('session-t')
    for (const entry of [
      said,
      { type: 'card', text: writeCard({ ...readCard(received), deliveryId }) },
      { type: 'answer', text: 'Finished.' },
      end(),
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
  })

  test('the finished ones are bounded, and an unfinished one is never evicted', async () => {
    const rows = new Map()
    const runs = new Runs(memoryTable(rows), vi.fn())
    const ref = number => ({ sessionId: 's', planSeq: 1, number })
    await runs.save(ref(0), { executors: [] })
    for (let number = 1; number <= LIMITS.finishedRuns + 2; number++)
      await runs.save(ref(number), { executors: [], finishedAt: number })
    expect([rows.size, ...[0, 1, 2, 3].map(number => rows.has(`s#1#${number}`))]).toEqual([
      LIMITS.finishedRuns + 1,
      true,
      false,
      false,
      true,
    ])
  })
})
