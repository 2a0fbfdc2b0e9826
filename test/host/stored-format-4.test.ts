// Runs that were stored in format 4, each in the middle of something, open whole.
import { readFileSync } from 'node:fs'
import * as v from 'valibot'
import { expect, test, vi } from 'vitest'
import { storedRun } from '../../host/runs/engine/format.ts'
import { authorOf } from '../../host/runs/model/spans.ts'
import { viewOf } from '../../host/runs/view/view.ts'
import { Disk, SimulatedHost } from './simulated-host.ts'

/** Never edit these. Each scene is a run's record at some moment, as the host wrote it but for the project's path. */
const FIXTURES = [
  'stored-format-4.json',
  'stored-format-4-authors.json',
  'stored-format-4-commits.json',
  'stored-format-4-trials.json',
  'stored-format-4-passes.json',
  'stored-format-4-repositories.json',
  'stored-format-4-fixes.json',
  'stored-format-4-unseen.json',
]
const scenes = Object.assign(
  {},
  ...FIXTURES.map(name => JSON.parse(readFileSync(new URL(name, import.meta.url), 'utf8'))),
)

async function opened(scene: string) {
  const { key, record } = scenes[scene]
  const disk = new Disk()
  disk.runs.set(key, structuredClone(record))
  const host = new SimulatedHost(disk, async () => {})
  const warn = (host.services.dsh.warn = vi.fn())
  await host.migrate()
  expect(warn).not.toHaveBeenCalled()
  return host.services.runs.get(record.run.ref)
}

test.each(Object.keys(scenes))('%s: no field of the record is lost', scene => {
  const { version, ...record } = scenes[scene].record
  expect([version, v.parse(storedRun, record)]).toEqual([4, record])
})

test.each([
  ['reversing', { state: 'undoing', reason: 'reversing', position: 1, automatic: 'paused' }],
  ['undone', { state: 'waiting', reason: 'undone', next: { note: '小心 🙂' }, undo: { reinstate: { position: 1 } } }],
  ['redoing', { state: 'undoing', reason: 'writing', position: 0 }],
  ['working', { state: 'failed', reason: 'interrupted', phases: [{ check: 'npm run lint' }, {}, {}] }],
])('%s: the run stands where a restart leaves it', async (scene, shown) => {
  expect(viewOf(await opened(scene))).toMatchObject({ ...shown, edits: [{ source: 'tab' }] })
})

test('an undo under way keeps its checkpoints, and its redo keeps its choices and is no longer due', async () => {
  const { undoing, redo } = await opened('redoing')
  expect(undoing.pairs).toEqual(scenes.redoing.record.run.undoing.pairs)
  expect(redo).toMatchObject({
    model: { model: 'other' },
    note: 'Skip the tests.',
    check: 'npm run lint',
    isDue: false,
  })
})

test('an open span keeps its checkpoint, and counts as interrupted', async () => {
  const { open } = scenes.working.record.run.attempts.at(-1).checkpoints
  expect((await opened('working')).attempts.at(-1).checkpoints.open).toEqual({ ...open, interrupted: true })
})

test('a run keeps who changed its files, where its work went, and what its undos removed', async () => {
  const moved = await opened('moved')
  const authors = moved.attempts.flatMap(({ checkpoints }) => checkpoints?.spans ?? []).map(authorOf)
  expect(new Set(authors)).toEqual(new Set(['run', 'others', 'unsure']))
  expect(moved.attempts.at(-1).directory).toBe('/home/user/项目/.agents/worktrees/w')
  expect(viewOf(moved).undo.kept).toMatchObject([{ kind: 'undo' }, { kind: 'bring-back' }])
  expect((await opened('later')).attempts[0].checkpoints.spans.map(authorOf).at(-1)).toBe('later')
  expect((await opened('resting')).attempts[0].checkpoints.leftJobs).toBe(true)
})

test('a run keeps what failed before it began, for the phases that are yet to hear of it', async () => {
  expect((await opened('tried')).setup.failedTrials).toMatchObject([{ exitCode: 1 }, { output: 'no 42 yet' }])
})

test.each([
  ['held', { reason: 'tests-changed', phases: [{ tests: [{ holds: true }] }, {}] }],
  ['halted', { reason: 'repeating', phases: [{ tests: [{ holds: false }] }, {}] }],
  ['changed', { state: 'done', finalCheck: { outcome: 'passed' }, verdict: { changed: true, testsChanged: 1 } }],
])('%s: a run keeps what its checks said, and of which files', async (scene, shown) => {
  const run = await opened(scene)
  expect(viewOf(run)).toMatchObject(shown)
  expect(run.setup.uncommitted).toEqual({ paths: ['笔记.md'], more: 0 })
})

test('a run whose checkpoints were switched off after a pass keeps what it could not see', async () => {
  const run = await opened('unseen')
  expect(run.attempts).toMatchObject([{ check: { unseen: true } }, { tests: { unseen: true } }])
  expect(viewOf(run).verdict).toMatchObject({ testsUnseen: true, filesUnseen: true })
})

test('an undo keeps the repositories that it did not put back', async () => {
  const { reinstate } = viewOf(await opened('repositories')).undo
  expect(reinstate.repositories).toEqual({ staying: ['moved/'], withoutHistory: ['库/'] })
})

test('a run keeps its comments, its phase of fixes, and the files that were undone singly', async () => {
  expect(viewOf(await opened('reviewed'))).toMatchObject({
    state: 'done',
    comments: [{ text: 'Keep this line.', quote: { own: '-b' } }],
    phases: [{}, {}, { check: 'test -f made', comments: [{ text: '改成大写 🙂\r\nPlease.' }] }],
    undo: { kept: [{ kind: 'file', path: 'shared' }, { kind: 'bring-back' }, { kind: 'file' }] },
  })
})

test('a run shows its commits, but none that may not have reached its branch', async () => {
  const commitsIn = async scene => viewOf(await opened(scene)).phases.map(({ commits }) => commits)
  const branch = '计划/topic'
  expect(await commitsIn('committed')).toMatchObject([[{ subject: 'Parser', branch }], [{ subject: 'Store', branch }]])
  expect(await commitsIn('committing')).toEqual([[], []])
})
