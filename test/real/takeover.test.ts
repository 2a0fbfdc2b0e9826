// A home that an earlier release left in mid-run is taken over whole.
import { createHash } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Dsh } from '../dsh/dsh.ts'
import { phaseScript, runsOf, runWith, startPhased } from '../dsh/phases.ts'
import { Session } from '../dsh/session.ts'
import { deleteRuns, storedRuns } from '../dsh/storage.ts'
import { commitAll, writeFiles } from '../dsh/tree.ts'

/**
 * Never edit it. Phase 1 of 3 is done. Phase 2 was done and undone, the plan was edited, and DSH was killed while
 * phase 2 ran again. The logs lack only DSH's own prompts and tool definitions, and the project is at `/srv/project`.
 */
const FIXTURE = readFileSync(new URL('fixtures/home-eaaa42e.json', import.meta.url), 'utf8')

const dsh = new Dsh()
const path = join(dirname(dsh.home), 'project')
const { project, storages, checkpoints, logs } = JSON.parse(
  FIXTURE.replaceAll('/srv/project', JSON.stringify(path).slice(1, -1)),
)

const mapped = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]))
const frameOf = events => zstdCompressSync(events.map(event => `${JSON.stringify(event)}\n`).join(''))

function layOut() {
  cpSync(new URL('fixtures/workspace-eaaa42e', import.meta.url), path, { recursive: true })
  commitAll(path)
  writeFiles(path, project)
  writeFiles(join(dsh.home, 'storages'), mapped(storages, JSON.stringify))

  // The checkpoint store and the folder of logs are both named after the project's path.
  const store = join(dsh.home, 'great-plan/checkpoints', createHash('sha256').update(path).digest('hex').slice(0, 32))
  writeFiles(
    store,
    mapped(checkpoints, data => Buffer.from(data, 'base64')),
  )
  mkdirSync(join(store, 'refs'))
  const sessions = join(dsh.home, 'sessions', `--${path.replace(/[/\\:]+/g, '-').replace(/^-/, '')}--`)
  for (const [id, [header, ...events]] of Object.entries<any>(logs))
    writeFiles(join(sessions, id), { 'session.v4.jsonl.zstd': Buffer.concat([[header], events].map(frameOf)) })
}

beforeAll(async () => {
  await dsh.install()
  layOut()
  await dsh.start()
})
afterAll(() => dsh.dispose())

test('after eaaa42e, the run stands where it stood, its diffs open, it goes on, and its old phases can be undone', async () => {
  const { ref } = Object.values<any>(storages).find(({ record }) => record).record.run
  const planner = new Session(dsh, ref.sessionId, { id: '', path })
  expect(await runWith(planner, { state: 'failed' })).toMatchObject({
    automatic: 'paused',
    edits: [{ source: 'tab' }],
    phases: [
      { state: 'done', report: { notes: 'Notes of phase 1.' }, lastCheck: { outcome: 'passed' } },
      { state: 'failed', reason: 'interrupted', earlier: { length: 1 }, check: 'grep -q 2 marker.txt' },
      { state: 'waiting' },
    ],
  })
  const linesOf = async (position, file) =>
    (await dsh.api.get('run.diff', { run: ref, position, path: file })).hunks.flatMap(({ lines }) => lines)
  expect([await linesOf(0, 'marker.txt'), await linesOf(1, 'half.txt')]).toEqual([['+1'], ['+half']])
  expect(dsh.model.received()).toEqual([])

  dsh.model.on({}, phaseScript)
  await dsh.api.get('run.automatic', { run: ref, on: true })
  await dsh.api.get('run.continue', { run: ref, position: 1 })
  const { phases } = await runWith(planner, { state: 'done' })
  const { text } = await planner.sibling(phases[2].sessionId).executed()
  for (const words of ['Then tidy up.', 'Be brief. 简短 🙂', 'Notes of phase 1.']) expect(text).toContain(words)
  expect(phases.map(({ lastCheck }) => lastCheck.outcome)).toEqual(['passed', 'passed', 'passed'])
  expect(planner.marker()).toBe('1\n2\n3\n')

  async function undo(position, unsure: string[] = []) {
    const { digest, files } = await dsh.api.get('run.undoPreview', { run: ref, position })
    expect(files.filter(({ conflict }) => conflict)).toMatchObject(
      unsure.map(file => ({ path: file, conflict: 'unsure' })),
    )
    await dsh.api.get('run.undo', { run: ref, position, digest, overwrite: unsure })
    return [planner.marker(), existsSync(join(path, 'half.txt'))]
  }
  // Anybody may have changed these while DSH was down, so they go only if they are ticked.
  expect(await undo(1, ['half.txt', 'marker.txt'])).toEqual(['1\n', false])
  expect(await undo(0)).toEqual(['', false])
  expect((await dsh.api.get('settings')).host.warnings).toEqual([])
})

test('the very first request waits until a run of format 2 is migrated, and the run goes on', async () => {
  dsh.model.on({}, phaseScript)
  const { planner, first } = await startPhased(dsh, {}, 2)
  await runWith(planner, { state: 'waiting' })
  await first.idle()
  await dsh.stop()
  const { ref, setup } = storedRuns(planner)[0].record.run
  deleteRuns(dsh)
  const executors = [{ position: 0, attempt: 0, sessionId: first.id, note: '', summaries: [] }]
  const tables = { runs: { [`${ref.sessionId}#${ref.planSeq}#0`]: { version: 2, setup, executors } } }
  const older = { unit: { name: 'great_plan_runs', version: 1 }, global: null, tables }
  writeFiles(dsh.home, { 'storages/great_plan_runs.json': JSON.stringify(older) })
  await dsh.start()

  expect((await dsh.api.get('plans')).runs).toMatchObject([{ ref, state: 'waiting', done: 1, count: 2 }])
  expect(JSON.parse(readFileSync(join(dsh.home, 'storages/great_plan_runs.json'), 'utf8')).tables).toEqual({ runs: {} })
  await dsh.api.get('run.start', { slot: (await runsOf(planner))[0].can.next })
  await runWith(planner, { state: 'done' })
  expect(planner.marker()).toBe('1\n2\n')
})
