// Later phases go where the work is, or the run waits and says why.
import { command, finish, Scripted, write } from './scripted.ts'
import { expect, test } from 'vitest'
import { git } from '../../dsh/tree.ts'

const TREE = '.agents/worktrees/w'

const enter = command((session, { project }) => {
  project.write({ '.agents/worktrees/.gitignore': '*\n' })
  git(project.directory, 'worktree', 'add', '--quiet', TREE)
  session.state.directory = project.at(TREE)
})
const leave = command(session => void (session.state.directory = undefined))
const remove = world => git(world.project.directory, 'worktree', 'remove', '--force', TREE)
const work = write({ [`${TREE}/work`]: '1' })
const directoriesOf = world => world.starts.map(({ sessionId }) => world.host.load(sessionId).location().directory)

test.each([
  ['stays there', [enter, work], true],
  ['goes back', [enter, work, leave], true],
  ['has no checkpoints', [enter, work], false],
])(
  'if an executor works in a worktree and %s, later phases start and are checked there',
  async (_, steps, checkpoints) => {
    const world = await Scripted.booted()
    await world.get('settings.update', { checkpoints })
    world.says(1, [...steps, finish()])
    world.says(2, [finish()])
    world.says(3, [finish()])
    expect(await world.inPhases({ automatic: true, checks: ['', 'test -f work', 'test -f work'] })).toMatchObject({
      state: 'done',
    })
    expect(directoriesOf(world).slice(1)).toEqual([world.project.at(TREE), world.project.at(TREE)])
  },
)

test('work in two checkouts waits for a click, once', async () => {
  const world = await Scripted.booted()
  world.says(1, [write({ early: '1' }), enter, work, finish()])
  world.says(2, [write({ [`${TREE}/more`]: '1' }), finish()])
  const { directory, at } = world.project
  const waiting = { state: 'waiting', reason: 'work-split', elsewhere: directory, directory: at(TREE), needsUser: true }
  expect(await world.inPhases({ automatic: true })).toMatchObject(waiting)
  await world.startNext()
  expect(directoriesOf(world).slice(1)).toEqual([at(TREE), at(TREE)])
})

test.each(['the executor', 'the user'])('if %s removes the worktree, the run waits and names it', async who => {
  const world = await Scripted.booted()
  const removing = command((session, world) => {
    remove(world)
    session.state.directory = undefined
  })
  world.says(1, [enter, work, ...(who === 'the executor' ? [removing] : []), finish()])
  const { ref: run } = await world.inPhases({ automatic: who === 'the executor' })
  if (who === 'the user') {
    remove(world)
    await world.do('run.automatic', { run, on: true })
  }
  const { directory, at } = world.project
  expect(await world.tab()).toMatchObject({ state: 'waiting', reason: 'work-gone', elsewhere: at(TREE), directory })
  await world.startNext()
  expect([(await world.tab()).state, ...directoriesOf(world).slice(1)]).toEqual(['done', directory, directory])
})
