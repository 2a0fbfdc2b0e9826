// After a commit nothing is left to commit, whatever the run has been through.
import { command, finish, Scripted, write } from './scripted.ts'
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { commitAll, git, gitStatusOf, setIdentity } from '../../dsh/tree.ts'
import { lines } from '../commits/repository.ts'

const TEST = 'test/a.test.js'
const testFor = value => `test('a', () => expect(a()).toBe(${value}))\n`
const removeScratch = command((_, { project }) => rmSync(project.at('scratch')))

/** The file `both` has an uncommitted line of the user's. */
const bothWith = text => ({ both: lines({ 1: 'mine', 8: text }) })

/** The first phase adds a test and edits it to pass, and the user restores it. The second reverts some of the first. */
async function finished() {
  const world = await Scripted.booted()
  const { directory, write: userWrites } = world.project
  userWrites({ both: lines() })
  commitAll(directory)
  setIdentity(directory)
  userWrites(bothWith(8))
  const first = write({ [TEST]: testFor(1), scratch: 's', shared: 'for now', ...bothWith('one') })
  world.says(1, [first, finish(), write({ [TEST]: testFor(2) }), finish()], [write({ code: 'one' }), finish()])
  world.says(2, [removeScratch, write({ shared: 'original', code: 'two', ...bothWith('two') }), finish()])
  const { ref: run } = await world.inPhases({ automatic: true, checks: [`test -f code || grep -q 2 ${TEST}`, ''] }, 2)
  await world.do('run.restoreTests', { run, position: 0 })
  return { world, run, directory }
}

async function commit({ world, run, directory }, isOne) {
  const { digest, each, all, omitted } = await world.get('run.commitPreview', { run })
  expect(omitted).toEqual([])
  await world.do('run.commit', { run, digest, messages: (isOne ? [all] : each).map(({ message }) => message) })
  expect(gitStatusOf(directory)).toEqual([' M both'])
  expect(git(directory, 'diff').match(/^[-+]\w+$/gm)).toEqual(['-1', '+mine'])
  expect(await world.get('run.commitPreview', { run })).toMatchObject({ each: [], all: { files: [] }, omitted: [] })
}

const EVENTS = {
  'commit each': made => commit(made, false),
  'commit all': made => commit(made, true),
  async 'take back'({ world, run }) {
    for (const path of ['code', 'both']) {
      const { digest } = await world.get('run.undoFilePreview', { run, path })
      await world.do('run.undoFile', { run, path, digest })
    }
  },
  async 'bring back'({ world, run }) {
    const { at } = (await world.tab()).undo.kept.findLast(({ kind }) => kind === 'file')
    const { digest } = await world.get('run.bringBackPreview', { run, at })
    await world.do('run.bringBack', { run, at, digest, paths: ['both'] })
  },
  async 'redo'({ world }) {
    world.says(2, [removeScratch, write({ code: 'again', ...bothWith('again') }), finish()])
    expect(await world.redo(1)).toBeUndefined()
  },
  async 'fix'({ world, run }) {
    const quote = { before: [], own: '+two', after: [] }
    await world.do('run.comment', { run, comment: { id: 'a', path: 'code', line: 1, quote, text: 'Mend it.' } })
    world.says(3, [write({ code: 'one', ...bothWith('one') }), finish()])
    await world.start((await world.tab()).can.fixes)
  },
}

test.each([
  'commit each, fix, commit each',
  'commit all, redo, commit each',
  'redo, fix, commit all',
  'take back, commit each, fix, commit each',
  'take back, bring back, commit all',
  'commit each, take back, commit each, bring back, commit each',
])('restore the tests, %s', async history => {
  const made = await finished()
  for (const event of history.split(', ')) await EVENTS[event](made)
})
