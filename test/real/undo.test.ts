// Every route gets checkpoints, and any phase can be undone or run again.
import { existsSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { refusal, ROUTES } from '../dsh/choices.ts'
import { eachPhase, phasedPlan, phaseSays, phaseScript, runsOf, runWith } from '../dsh/phases.ts'
import { bash, call, explorationFor, MARKER, MARKER_FILE } from '../dsh/script.ts'
import { storedRuns } from '../dsh/storage.ts'
import { commitAll, treeOf, writeFiles } from '../dsh/tree.ts'
import { until } from '../dsh/until.ts'
import { useDsh } from './host.ts'

const WORKTREES = ['worktree', 'tool-worktree'].map(id => ({ id, name: `@deepseek-ai/dsh-experimental-${id}` }))
const dsh = useDsh({ patch: [{ insert: WORKTREES }] })

/** With work of the user's own that is not committed. */
async function inRepository() {
  const session = await dsh.session()
  commitAll(session.workspace.path)
  writeFiles(session.workspace.path, { 'README.md': 'Mine\r\n', '-我的 notes': 'Mine' })
  return session
}

async function inPhases(request = {}, planner?, ...firstReplies) {
  planner ??= await inRepository()
  dsh.model.on({}, phaseScript)
  phaseSays(dsh, 1, ...firstReplies)
  const review = await planner.plan({ plan: phasedPlan(), steps: [] })
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(), automatic: true, ...request })
  return planner
}

const previewOf = ({ ref }, position = 0) => dsh.api.get('run.undoPreview', { run: ref, position })
const consentTo = async (run, position = 0) => ({ digest: (await previewOf(run, position)).digest })
const undo = async (run, overwrite = []) =>
  dsh.api.get('run.undo', { run: run.ref, position: 0, overwrite, ...(await consentTo(run)) })
const statesOf = ({ phases }) => phases.map(({ state }) => state)
const latest = async session => (await runsOf(session))[0]

async function reinstate({ ref: run }) {
  const { digest } = await dsh.api.get('run.reinstatePreview', { run })
  await dsh.api.get('run.reinstate', { run, digest })
}

test('the first is taken while the plan is read', async () => {
  const session = await inRepository()
  await session.plan()
  await until('a checkpoint', () => globSync(join(dsh.home, 'great-plan/checkpoints/*/objects/pack/*.pack')).length)
  await session.dismiss()
})

test.each([...Object.entries(ROUTES), ['the native Approve', undefined]])(
  '%s: the run is undone whole, with the later turns that are ticked and without what the user did between them',
  async (_, route) => {
    const session = await inRepository()
    const { path } = session.workspace
    const review = await session.plan({ steps: explorationFor(route) })
    // Without times: DSH's own record of changes touches objects there.
    const [tree, dotGit] = [treeOf(path), treeOf(join(path, '.git'))]
    await (route ? dsh.api.get('execute', { ...route, review }) : session.approve())
    const run = await runWith(session, { state: 'done' })
    expect((await previewOf(run)).files).toEqual([{ path: MARKER_FILE, action: 'delete', conflict: null }])

    const executor = session.sibling(run.phases[0].sessionId)
    writeFiles(path, { between: 'Mine' })
    dsh.model.queue({ sessionId: executor.id }, bash('rm README.md; chmod +x greet.mjs'), { text: 'Done.' })
    await executor.chat('Tidy up.')
    await executor.idle()
    const { files } = await previewOf(run)
    expect(files.map(file => `${file.path} ${file.conflict}`)).toEqual([
      'README.md later',
      'greet.mjs later',
      `${MARKER_FILE} null`,
    ])
    expect(await undo(run, ['README.md', 'greet.mjs'])).toEqual({ restored: 2, deleted: 1, left: [] })
    expect(treeOf(path)).toEqual({ ...tree, between: expect.any(String) })
    expect(treeOf(join(path, '.git'))).toEqual(dotGit)
    expect(await latest(session)).toMatchObject({ state: 'waiting', can: { next: null, runAgain: { position: 0 } } })

    await reinstate(run)
    expect([session.marker(), existsSync(join(path, 'README.md'))]).toEqual([MARKER, false])
    expect(await latest(session)).toMatchObject({ state: 'done', undo: { reinstate: null } })
  },
)

test('a phase runs again once its work is undone', async () => {
  const planner = await inPhases({ automatic: false })
  const run = await runWith(planner, { state: 'waiting' })
  const { sessionId } = await dsh.api.get('run.start', { slot: run.undo.phases[0].redo, undo: await consentTo(run) })
  await planner.sibling(sessionId).executed()
  expect((await runWith(planner, { state: 'waiting' })).phases[0]).toMatchObject({ state: 'done', sessionId })
  expect(planner.marker()).toBe('1\n')
})

/** A reply that the model gives once the user has edited the main checkout, which they do when `file` exists. */
async function afterUserEdits(main, file) {
  await until(file, () => existsSync(file))
  writeFiles(main, { 'README.md': 'Meanwhile', 'meanwhile.txt': 'Mine' })
}

test("a run in one of DSH's worktrees is shown and undone there, and the main checkout is left alone", async () => {
  const planner = await inRepository()
  const main = planner.workspace.path
  const worktree = join(main, '.agents/worktrees/side')
  await dsh.inside((ctx, id) => ctx.get('worktrees').create(ctx.get('agents').get(id), { name: 'side' }), planner.id)
  const before = treeOf(worktree)
  const write = call('write', { file_path: 'written.txt', content: 'New\n' })
  const edited = afterUserEdits(main, join(worktree, 'made.txt'))
  await inPhases({ automatic: false }, planner, write, bash('echo 1 | tee README.md made.txt'), edited)
  const run = await runWith(planner, { state: 'waiting' })
  const paths = ['README.md', 'made.txt', 'written.txt']
  expect((await dsh.api.get('run.files', { run: run.ref })).phases[0].files).toMatchObject(
    paths.map(path => ({ path, status: expect.any(String) })),
  )
  expect(await previewOf(run)).toMatchObject({ directory: worktree, files: paths.map(path => ({ path })) })
  await undo(run)
  expect(treeOf(worktree)).toEqual(before)
  expect(['README.md', 'meanwhile.txt'].map(name => readFileSync(join(main, name), 'utf8'))).toEqual([
    'Meanwhile',
    'Mine',
  ])
})

test('an executor that moves into a worktree is followed there, and has its work undone in both checkouts', async () => {
  const planner = await inRepository()
  const main = planner.workspace.path
  const worktree = join(main, '.agents/worktrees/side')
  const replies = [bash('touch first.txt'), call('create_worktree', { name: 'side' }), bash('touch second.txt')]
  await inPhases({ automatic: false }, planner, ...replies, afterUserEdits(main, join(worktree, 'second.txt')))
  const run = await runWith(planner, { state: 'waiting' })
  expect(run.directory).toBe(worktree)
  await dsh.api.get('run.start', { slot: run.can.next })
  await runWith(planner, { state: 'waiting', position: 2 })
  expect([readFileSync(join(worktree, MARKER_FILE), 'utf8'), planner.marker()]).toEqual(['2\n', ''])
  const paths = [`.agents/worktrees/side/${MARKER_FILE}`, '.agents/worktrees/side/second.txt', 'first.txt']
  expect((await previewOf(run)).files).toEqual(paths.map(path => ({ path, action: 'delete', conflict: null })))
  await undo(run)
  expect([join(main, 'first.txt'), join(worktree, 'second.txt')].filter(existsSync)).toEqual([])
  expect(['README.md', 'meanwhile.txt'].map(name => readFileSync(join(main, name), 'utf8'))).toEqual([
    'Meanwhile',
    'Mine',
  ])
})

test('it is refused while a check runs', async () => {
  const planner = await inPhases({ automatic: false })
  const run = await runWith(planner, { state: 'waiting' })
  const { digest } = await previewOf(run)
  const command = 'touch checking; until test -e go; do sleep 0.05; done'
  await dsh.api.get('run.check', { run: run.ref, position: 0, command })
  await until('the check', () => existsSync(join(planner.workspace.path, 'checking')))
  expect(await dsh.api.ask('run.undo', { run: run.ref, position: 0, digest })).toMatchObject(
    refusal('executor-at-work'),
  )
  writeFiles(planner.workspace.path, { go: '' })
  await until('its end', async () => (await latest(planner)).undo.phases[0].undo)
})

test('an undo that fails half way is reversed, and one that a crash cuts off is finished', async () => {
  const planner = await inRepository()
  const { path } = planner.workspace
  const before = treeOf(path)
  await inPhases({ automatic: false }, planner, bash('echo 1 | tee README.md greet.mjs new.txt'))
  const run = await runWith(planner, { state: 'waiting' })
  const after = treeOf(path)
  const request = { run: run.ref, position: 0, ...(await consentTo(run)) }

  await dsh.fault('atRename', { to: join(path, 'greet.mjs') })
  expect(await dsh.api.ask('run.undo', request)).toMatchObject(refusal('undo-failed'))
  expect([treeOf(path), statesOf(await latest(planner))[0]]).toEqual([after, 'done'])

  await dsh.fault('clear')
  await dsh.fault('atRename', { to: join(path, 'greet.mjs'), kills: true })
  await expect(dsh.api.ask('run.undo', request)).rejects.toThrow()
  await dsh.exited
  expect(['README.md', 'greet.mjs'].map(name => readFileSync(join(path, name), 'utf8'))).toEqual(['Mine\r\n', '1\n'])
  await dsh.start()
  await until('the undo', () => storedRuns(planner)[0].record.run.undos)
  expect([treeOf(path), statesOf(await latest(planner))[0]]).toEqual([before, 'waiting'])
})

test('work that began, or went on, while the plugin was not loaded has no undo', async () => {
  const planner = await inPhases({ automatic: false })
  const run = await runWith(planner, { state: 'waiting' })
  await previewOf(run)
  const executor = planner.sibling(run.phases[0].sessionId)
  const session = await inRepository()

  await dsh.switchGreatPlan(false)
  dsh.model.queue({ sessionId: executor.id }, bash('touch unseen'), { text: 'Done.' })
  await executor.chat('One more thing.')
  await session.plan()
  await session.approve()
  await session.executed()
  await dsh.switchGreatPlan(true)

  const { phases, unchanged } = await dsh.api.get('run.files', { run: run.ref })
  expect([phases[0].gap, unchanged]).toEqual([{ reason: 'not-taken' }, []])
  dsh.model.queue({ sessionId: session.id }, bash('touch later'), { text: 'Done.' })
  await session.chat('Go on.')
  expect((await latest(session)).undo.phases).toMatchObject([{ undo: false, gap: { reason: 'not-taken' } }])
})
