/** The corners of moving from DSH 0.1. test/real/upgrade.test.ts opens a whole home. */
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openStorage } from '../../host/dsh/plugin/storage.ts'
import { numberingsIn } from '../../host/dsh/upgrade/numberings.ts'
import { memoryTable } from './simulated-host.ts'

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'great-plan-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

const logOf = (...stamps) =>
  stamps.map(([type, time], seq) => ({ type, time, seq, data: type === 'tool/call' ? { name: 'exit_plan_mode' } : {} }))
const [START, CHUNK, PLAN] = [
  ['step/start', 1],
  ['assistant/chunk', 2],
  ['tool/call', 3],
]
const MOVED = [START, ['system/message', 1], PLAN]

function movedHome() {
  const folder = scratch()
  const older = [{ type: 'session' }, ...logOf(START, CHUNK, CHUNK, CHUNK, PLAN)]
  writeFileSync(join(folder, 'old.jsonl'), `${older.map(event => JSON.stringify(event)).join('\n')}\n{"cut`)
  const ctx = { get: () => ({ locate: ({ id }) => ({ path: join(folder, `${id}.v4.jsonl`) }) }) }
  const table = memoryTable()
  /** As after a restart. */
  return (id, stamps, { parentSession = undefined as string | undefined, inheritedEventCount = 0 } = {}) => {
    const events = logOf(...stamps)
    const session = { id, header: { id, parentSession }, inheritedEventCount, snapshotEvents: () => events }
    const { known, logged } = numberingsIn(ctx as any, table)(session as any)
    const numbers = events.map(({ seq }) => known(seq))
    expect(numbers.map(logged)).toEqual(events.map(({ seq }) => seq))
    return numbers.map(Math.floor)
  }
}

test('a plan keeps its number, and later events count on from there, in a branch too', async () => {
  const numbers = movedHome()
  expect(numbers('old', MOVED)).toEqual([0, 0, 4])
  await new Promise(setImmediate)
  const later = [...MOVED, ['tool/call', 9]]
  expect(numbers('old', later)).toEqual([0, 0, 4, 5])
  expect(numbers('branch', [...MOVED, ['turn/start', 9]], { parentSession: 'old', inheritedEventCount: 3 })).toEqual([
    0, 0, 4, 5,
  ])
  expect(numbers('other', later)).toEqual([0, 1, 2, 3])
})

test("where an earlier release has planned since the move, DSH's numbers stay", () => {
  expect(movedHome()('old', [...MOVED, ['tool/call', 9]])).toEqual([0, 1, 2, 3])
})

test.each([
  ['whole', '{"tables":{"runs":{"a":1,"b":2}}}', { a: 'newer', b: 2 }],
  ['damaged', '{"tables":{"ru', { a: 'newer' }],
])(
  'a shared file of runs that is %s replaces no record, and goes only once it is read',
  async (state, text, records) => {
    const root = scratch()
    const shared = join(root, 'great_plan_run_records.json')
    writeFileSync(shared, text)
    const services = {
      storage: { backend: { names: () => ['json'], get: () => ({ root }) } },
      storageDomain: { open: async () => ({ table: () => memoryTable(new Map([['a', 'newer']])) }) },
    }
    const { runs } = (await openStorage({ get: name => services[name] } as any)).tables
    expect(Object.fromEntries(runs.entries())).toEqual(records)
    expect([existsSync(shared), [...runs.damagedFiles!.values()]]).toEqual(
      state === 'whole' ? [false, []] : [true, [shared]],
    )
  },
)
