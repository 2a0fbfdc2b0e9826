// Commit takes a run's own changes, and the run remembers what it made.
import { command, finish, gate, Scripted, userWrites, write } from './scripted.ts'
import { expect, test } from 'vitest'
import { untilFileClockTicks } from '../../dsh/file-clock.ts'
import { PLAN } from '../../dsh/script.ts'
import { commitAll, git, gitStatusOf, logOf, setIdentity } from '../../dsh/tree.ts'
import { project } from '../checkpoints/project.ts'
import { ran } from '../checkpoints/run.ts'
import { lines } from '../commits/repository.ts'

const subjectsIn = ({ phases }) => phases.map(({ commits }) => commits.map(({ subject }) => subject))

async function booted() {
  const world = await Scripted.booted()
  const { directory } = world.project
  git(directory, 'branch', '-M', 'main')
  setIdentity(directory)
  const preview = async (scope = {}) => world.get('run.commitPreview', { run: (await world.tab()).ref, ...scope })
  async function request(scope = {}) {
    const { digest, each } = await preview(scope)
    return { run: (await world.tab()).ref, digest, messages: each.map(({ message }) => message), ...scope }
  }
  return {
    world,
    directory,
    preview,
    request,
    commit: async (choices = {}) => world.do('run.commit', await request(choices)),
    log: () => logOf(directory),
    status: () => gitStatusOf(directory),
  }
}

/** Runs two phases with these steps to their end. */
async function finished(first, second) {
  const made = await booted()
  made.world.says(1, [...first, finish()])
  made.world.says(2, [...second, finish()])
  return { ...made, run: (await made.world.inPhases({ automatic: true }, 2)).ref }
}

test("each phase's commit has the plan's words and none of the user's files, is made once, and stays on its row", async () => {
  const { world, preview, request, log, status } = await finished(
    [write({ shared: '1' }), userWrites({ notes: 'mine' }), write({ a: 'a' })],
    [write({ shared: '2' })],
  )
  expect((await world.tab()).can.commit).toBe(true)
  expect(await preview()).toMatchObject({
    branch: 'main',
    newBranch: { name: 'build-it-in-phases', proposed: true },
    each: [{ message: 'Parser\n\nBuild it in phases' }, { message: 'Store\n\nBuild it in phases' }],
    all: { message: 'Build it in phases\n\n- Parser\n- Store' },
  })
  const click = await request({ branch: 'topic' })
  const [once, twice] = await Promise.all([world.do('run.commit', click), world.do('run.commit', click)])
  expect(twice).toEqual(once)
  expect([log(), status()]).toEqual([['Parser: A a, M shared', 'Store: M shared'], ['?? notes']])
  await world.restart()
  expect((await world.tab()).phases.map(({ commits }) => commits)).toEqual(once.map(commit => [commit]))
  expect(await preview()).toMatchObject({ each: [], omitted: [], branch: 'topic', newBranch: { proposed: false } })
})

test('the preview has the verdict on the files as they are, even if no page has looked since they changed', async () => {
  const { world } = await booted()
  world.says(1, [write({ a: 'a' }), finish()])
  const { ref: run } = await world.inPhases({ automatic: true, checks: ['true', 'true'] }, 2)
  expect((await world.get('run.commitPreview', { run })).verdict).toMatchObject({ isGreen: true })
  world.project.write({ shared: 'broken' })
  expect((await world.get('run.commitPreview', { run })).verdict).toMatchObject({ isGreen: false, changed: true })
})

test("an executor's staged draft gives way to its file, and a line that the user staged stays", async () => {
  const stage = (project, files) => (project.write(files), git(project.directory, 'add', ...Object.keys(files)))
  const draft = command(async (_, { project }) => {
    await untilFileClockTicks()
    stage(project, { a: 'draft' })
    project.write({ a: 'final' })
  })
  const { commit, preview, log, status, directory } = await finished(
    [draft, (_, { project }) => stage(project, { shared: 'original\nmine' })],
    [write({ shared: 'anew' })],
  )
  expect((await preview()).omitted).toMatchObject([{ path: 'shared' }])
  await commit()
  expect([log(), status(), git(directory, 'show', ':shared')]).toEqual([
    ['Parser: A a'],
    ['MM shared'],
    'original\nmine',
  ])
})

test('a run in place gets one commit, with the title of its plan', async () => {
  const { world, commit, log } = await booted()
  const review = await world.submit(PLAN)
  world.inPlace('source', write({ made: '1' }))
  await world.do('execute', { review, route: 'in-place' })
  const { title } = await world.runWith({ state: 'done' })
  await commit()
  expect([log(), subjectsIn(await world.tab())]).toEqual([[`${title}: A made`], [[title]]])
})

test('it is not on offer before anything has changed, and refused while an executor is at work', async () => {
  const { world, request, log } = await booted()
  const held = gate()
  world.says(1, [finish()])
  world.says(2, [write({ a: 'a' }), finish()])
  world.says(3, [held, finish()])
  expect((await world.inPhases()).can.commit).toBe(false)
  await world.startNext()
  const click = await request()
  await world.startNext()
  await held.reached
  expect((await world.tab()).can.commit).toBe(false)
  expect([await world.click('run.commit', click), log()]).toEqual(['commit-while-at-work', []])
})

test("changes that may be another session's go in only when asked for", async () => {
  const beside = command((_, { host, project }) => host.act(host.load('source'), () => project.write({ theirs: 't' })))
  const { preview, commit, log } = await finished([write({ a: 'a' })], [beside])
  expect(await preview()).toMatchObject({
    each: [{ position: 0 }],
    unsure: { doubts: ['commands'], paths: ['theirs'] },
  })
  await commit({ withUnsure: true })
  expect(log()).toEqual(['Parser: A a', 'Store: A theirs'])
})

test('a file that was undone is in no commit, and one that was brought back is in those of its phases', async () => {
  const { world, run, commit, log, preview } = await finished(
    [write({ shared: '1', junk: '1', a: 'a' })],
    [write({ shared: '2', junk: '2' })],
  )
  for (const path of ['junk', 'shared']) {
    const { digest } = await world.get('run.undoFilePreview', { run, path })
    await world.do('run.undoFile', { run, path, digest })
  }
  const { at } = (await world.tab()).undo.kept.at(-1)
  const { digest } = await world.get('run.bringBackPreview', { run, at })
  await world.do('run.bringBack', { run, at, paths: ['shared'], digest })
  expect((await preview()).omitted).toEqual([])
  await commit()
  expect(log()).toEqual(['Parser: A a, M shared', 'Store: M shared'])
})

test('an undo on the new branch names the commits that stay, and the commit of a redo takes their work out', async () => {
  const { world, run, commit, log, status, directory } = await finished(
    [write({ a: lines() })],
    [write({ a: lines({ 5: 'first try' }), wrong: 'w' })],
  )
  const commits = await commit({ branch: 'topic' })
  expect(await world.get('run.undoPreview', { run, position: 0 })).toMatchObject({
    obstacle: null,
    commits: commits.map(({ id, subject }) => ({ id, subject })),
  })
  world.says(2, [write({ a: lines({ 5: 'second try' }) }), finish()])
  expect(await world.redo(1)).toBeUndefined()
  await commit()
  expect([log().at(-1), status()]).toEqual(['Store: M a, D wrong', []])
  expect(git(directory, 'show', 'HEAD:a')).toBe(lines({ 5: 'second try' }))
  expect(subjectsIn(await world.tab())).toEqual([['Parser'], ['Store', 'Store']])
})

test.each([
  ['before', [[], []]],
  ['after', [['Parser'], ['Store']]],
])('if DSH dies %s the branch has moved, the rows then show what git has', async (moment, subjects) => {
  const { world, commit, directory } = await finished([write({ a: 'a' })], [write({ b: 'b' })])
  let remains
  world.onWrite = (write, run) => {
    if (write === 'after record' && run.commits?.[0]?.pending) remains ??= new Map(world.disk.runs)
  }
  await commit()
  world.close()
  for (const [key, record] of remains) world.disk.runs.set(key, record)
  if (moment === 'before') git(directory, 'reset', '--soft', 'HEAD~2')
  await world.restart()
  expect(subjectsIn(await world.tab())).toEqual(subjects)
})

test('work that moved to a worktree is committed there, and what it left behind is named', async () => {
  const where = project({ '.gitignore': 'tree\n' })
  setIdentity(where.directory)
  git(where.directory, 'worktree', 'add', '--quiet', 'tree')
  const move = session => void (session.directory = where.at('tree'))
  const { ask } = await ran(where, [['echo 1 > a'], [move, 'echo 2 > b']])
  const { digest, ...shown } = await ask('run.commitPreview')
  expect(shown).toMatchObject({ branch: 'tree', omitted: [{ path: '../a', reason: 'other-checkout' }] })
  await ask('run.commit', { digest, messages: ['There'] })
  expect([logOf(where.at('tree')), logOf(where.directory)]).toEqual([['There: A b'], []])
})

test('the preview names the submodules, whose changes are in no commit', async () => {
  const { world, directory, preview } = await booted()
  world.project.write({ 'module/a': '1' })
  commitAll(world.project.at('module'))
  git(directory, 'submodule', 'add', './module', 'module')
  await world.inPhases({ automatic: true }, 2)
  expect((await preview()).submodules).toEqual(['module/'])
})
