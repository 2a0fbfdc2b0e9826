// One file's changes are undone under Undo's rules, and no phase changes its state.
import { command, finish, Scripted, statesOf, userWrites, write } from './scripted.ts'
import { renameSync } from 'node:fs'
import { expect, test } from 'vitest'

async function ran(first, second, request = {}) {
  const world = await Scripted.booted()
  world.project.write({ 'test/a.test.js': "test('a', () => expect(a()).toBe(1))\n" })
  world.says(1, [...first, finish()], [finish()])
  world.says(2, [...second, finish()])
  const { ref: run } = await world.inPhases({ automatic: true, ...request }, 2)
  const preview = (path, position?) => world.get('run.undoFilePreview', { run, path, position })
  return {
    world,
    preview,
    async undo(path, position?, overwrite = []) {
      return world.do('run.undoFile', {
        run,
        path,
        position,
        overwrite,
        digest: (await preview(path, position)).digest,
      })
    },
    async bringBack(...paths) {
      const { at } = (await world.tab()).undo.kept.at(-1)
      await world.do('run.bringBack', {
        run,
        at,
        paths,
        digest: (await world.get('run.bringBackPreview', { run, at })).digest,
      })
    },
    /** The paths in the whole run's diff, and then in each phase's. */
    async listed() {
      const { unplanned, phases } = await world.get('run.files', { run })
      return [unplanned, ...phases.map(phase => phase?.files ?? [])].map(files => files.map(({ path }) => path))
    },
  }
}

test('a file goes back, leaves the diff and the verdict, and returns to both when it is brought back', async () => {
  const checks = ['true', 'true']
  const { world, undo, bringBack, listed } = await ran([write({ shared: '1', other: '1' })], [write({ shared: '2' })], {
    checks,
  })
  expect(await undo('shared')).toEqual({ restored: 1, deleted: 0, left: [] })
  await world.restart()
  expect(['shared', 'other'].map(world.read)).toEqual(['original', '1'])
  expect(await listed()).toEqual([['other'], ['other'], []])
  const undone = await world.runWith({ state: 'done', verdict: { isGreen: false, changed: true } })
  expect([statesOf(undone), undone.undo.kept]).toMatchObject([['done', 'done'], [{ kind: 'file', path: 'shared' }]])

  await bringBack('shared')
  expect(world.read('shared')).toBe('2')
  expect(await listed()).toEqual([['other', 'shared'], ['other', 'shared'], ['shared']])
  await world.runWith({ verdict: { isGreen: true } })
})

test('from a phase, the file keeps what the phases before it did, and a later undo still takes that back', async () => {
  const { world, undo, listed } = await ran([write({ shared: '1' })], [write({ shared: '2' })])
  await undo('shared', 1)
  expect([world.read('shared'), await listed()]).toEqual(['1', [['shared'], ['shared'], []]])
  await world.undo(0)
  expect(world.read('shared')).toBe('original')
})

test('a renamed file gets its old name back', async () => {
  const rename = command((_, { project }) => renameSync(project.at('shared'), project.at('moved')))
  const { world, undo, listed } = await ran([rename, write({ other: '1' })], [])
  await undo('moved')
  expect([world.read('shared'), world.read('moved'), (await listed())[0]]).toEqual(['original', undefined, ['other']])
})

test('a file that has changed since is left alone unless it is named, and what others made is not on offer', async () => {
  const { world, undo, preview, listed, bringBack } = await ran(
    [write({ shared: '1' }), userWrites({ ideas: 'mine' }), write({ other: '1' })],
    [],
  )
  world.project.write({ shared: 'mine' })
  expect((await preview('shared')).files).toEqual([{ path: 'shared', action: 'restore', conflict: 'changed' }])
  await undo('shared')
  expect([world.read('shared'), (await listed())[0]]).toEqual(['mine', ['other', 'shared']])
  await undo('shared', undefined, ['shared', 'other', 'ideas'])
  expect(['shared', 'other', 'ideas'].map(world.read)).toEqual(['original', '1', 'mine'])
  await bringBack('shared')
  expect(world.read('shared')).toBe('mine')
  await expect(preview('ideas')).rejects.toThrow('no-such-change')
})

test('an undone test no longer counts as changed, until it is brought back', async () => {
  const altered = { 'test/a.test.js': "test('a', () => expect(a()).toBe(2))\n" }
  const { world, undo, bringBack } = await ran([write(altered)], [])
  await undo('test/a.test.js')
  expect(await world.tab()).toMatchObject({ state: 'done', verdict: { testsChanged: 0 } })
  await bringBack('test/a.test.js')
  expect(await world.tab()).toMatchObject({ state: 'done', verdict: { testsChanged: 1 } })
})

test('undoing the test that holds a phase has the phase checked again, and the run go on', async () => {
  const skipped = { 'test/a.test.js': "test.skip('a', () => expect(a()).toBe(1))\n", 'other': '1' }
  const { world, undo, listed } = await ran([write(skipped)], [], { checks: ['true', ''] })
  expect(await world.tab()).toMatchObject({ reason: 'tests-changed' })
  await undo('test/a.test.js')
  await world.runWith({ state: 'done', verdict: { testsChanged: 0 } })
  expect([world.starts[0].checks.length > 1, (await listed())[0]]).toEqual([true, ['other']])
})
