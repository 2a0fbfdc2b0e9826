// Checkpoints are of the checkout that the executor is in, and an undo writes to no other.
import { expect, test } from 'vitest'
import { git } from '../../dsh/tree.ts'
import { project } from './project.ts'
import { ran } from './run.ts'

const TREE = '.agents/worktrees/w'

/** Laid out as DSH does. */
function withWorktree() {
  const where = project({ 'a': 'a\n', 'sub/b': 'b\n' })
  where.write({ '.agents/worktrees/.gitignore': '*\n' })
  git(where.directory, 'worktree', 'add', '--quiet', TREE)
  return { ...where, moveTo: path => session => void (session.directory = where.at(path)) }
}

test('work in two checkouts is shown and undone in each, also after a restart', async () => {
  const where = withWorktree()
  const userWrites = () => where.write({ 'sub/b': 'Mine' })
  const run = await ran(where, [['echo 1 >> a'], ['echo 3 >> a', where.moveTo(TREE), 'echo 2 >> a', userWrites]])
  await run.restart()
  expect((await run.ask('run.files')).phases[1].files.map(({ path }) => path)).toEqual([`${TREE}/a`, 'a'])
  const diff = await run.ask('run.diff', { path: `${TREE}/a` })
  expect(diff.hunks[0].lines).toEqual([' a', '+2'])
  const all = () => ['a', `${TREE}/a`, 'sub/b'].map(run.read)

  where.write({ [`${TREE}/a`]: 'Mine too' })
  expect(await run.undo(0, [`${TREE}/a`])).toEqual({ restored: 2, deleted: 0, left: [] })
  expect(all()).toEqual(['a\n', 'a\n', 'Mine'])
  await run.restart()
  await run.reinstate()
  expect(all()).toEqual(['a\n1\n3\n', 'Mine too', 'Mine'])
})

test('a folder of the checkout, or one outside any, is no other checkout', async () => {
  const where = withWorktree()
  const calls = [where.moveTo(`${TREE}/sub`), 'echo 1 >> ../a', where.moveTo('..'), `echo 2 >> '${where.at(TREE)}/a'`]
  const run = await ran(where, [calls], { startIn: where.at(TREE) })
  expect(await run.preview()).toMatchObject({ directory: where.at(TREE), files: [{ path: 'a', conflict: null }] })
})

test('after its worktree is removed, what the executor does in the main checkout is undone there', async () => {
  const where = withWorktree()
  const remove = session => {
    git(where.directory, 'worktree', 'remove', '--force', TREE)
    where.moveTo('.')(session)
  }
  const run = await ran(where, [['true'], [where.moveTo(TREE), 'echo 1 >> sub/b', remove, 'echo 2 >> a']])
  expect(await run.undo(1)).toEqual({ restored: 1, deleted: 0, left: [] })
  expect(['a', 'sub/b', `${TREE}/a`].map(run.read)).toEqual(['a\n', 'b\n', undefined])
})

test('a worktree that loses its .git does not become a folder of the main checkout', async () => {
  const where = withWorktree()
  const userWrites = () => where.write({ a: 'Mine' })
  const run = await ran(where, [['rm sub/b .git'], [userWrites]], { startIn: where.at(TREE) })
  await run.undo()
  expect(['a', `${TREE}/sub/b`].map(run.read)).toEqual(['Mine', 'b\n'])
})

/** As the first release of checkpoints stored them, whatever checkout the run began in. */
async function storedWithoutCheckouts(run, directory) {
  for (const { run: stored } of run.disk.runs.values()) {
    stored.setup.location.directory = directory
    for (const span of stored.attempts.flatMap(({ checkpoints }) => checkpoints.spans)) delete span.directory
  }
  await run.restart()
}

test("spans that name no checkout are the project's, and serve no run that began in a worktree", async () => {
  const where = withWorktree()
  const run = await ran(where, [['echo 1 >> a']])
  await storedWithoutCheckouts(run, where.at(TREE))
  await expect(run.preview()).rejects.toMatchObject({ failure: { code: 'no-checkpoints' } })
  await storedWithoutCheckouts(run, where.at('sub'))
  expect((await run.ask('run.diff', { path: 'a' })).hunks[0].lines).toEqual([' a', '+1'])
  await run.undo()
  expect(run.read('a')).toBe('a\n')
})
