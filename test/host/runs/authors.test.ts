// A change belongs to whoever made it, and nothing that an undo removes is gone.
import { command, edit, finish, gate, Scripted, userWrites, write } from './scripted.ts'
import { renameSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { prune } from '../../../host/runs/files/prune.ts'
import { refusal } from '../../dsh/choices.ts'
import { PLAN } from '../../dsh/script.ts'
import { git } from '../../dsh/tree.ts'

const pathsOf = (files = []) => files.map(({ path }) => path)
const conflictsIn = ({ files }) => Object.fromEntries(files.map(({ path, conflict }) => [path, conflict]))

/** Runs the first of three phases with these steps, and then a report. */
async function afterPhase(...steps) {
  const world = await Scripted.booted()
  world.says(1, [...steps, finish()])
  const { ref: run } = await world.inPhases()
  const preview = () => world.get('run.undoPreview', { run, position: 0 })
  return {
    world,
    run,
    preview,
    changes: async () => (await world.get('run.files', { run })).phases[0],
    undo: async (consent = {}) =>
      world.do('run.undo', { run, position: 0, digest: (await preview()).digest, ...consent }),
  }
}

/** Another session's action, around `work`. */
const elsewhere = (world, work, paths?) => world.host.act(world.host.load('source'), work, paths)

test('what the user writes between two calls is theirs, and no later executor is told of it', async () => {
  const { world, changes, preview, undo } = await afterPhase(
    write({ 'old-1': 'run', 'shared': 'run' }),
    userWrites({ notes: 'mine', shared: 'run, mine' }),
    edit({ made: 'run' }),
    userWrites({ 'old-2': 'mine' }),
  )
  expect(await changes()).toMatchObject({
    files: [{ path: 'made' }, { path: 'old-1' }, { path: 'shared', author: 'both' }],
    byOthers: [{ path: 'notes' }, { path: 'old-2' }],
  })
  expect(await preview()).toMatchObject({ byOthers: ['notes', 'old-2'] })
  expect(conflictsIn(await preview())).toEqual({ 'made': null, 'old-1': null, 'shared': 'both' })
  const { parts } = await world.get('run.preview', { slot: (await world.tab()).can.next })
  expect(parts.at(-1).text).toContain('"shared" (phase 1) (someone outside this run changed it too)')
  expect(parts.at(-1).text).not.toMatch(/"notes"|old-2/)

  await undo()
  const texts = ['made', 'old-1', 'shared', 'notes', 'old-2'].map(world.read)
  expect(texts).toEqual([undefined, '1', 'run, mine', 'mine', 'mine'])
})

test("a file that the user changed first goes back to the user's text", async () => {
  const { world, undo } = await afterPhase(write({ a: '1' }), userWrites({ shared: 'mine' }), write({ shared: 'run' }))
  await undo({ overwrite: ['shared'] })
  expect(world.read('shared')).toBe('mine')
})

test("a file that the user's text was moved into stays, and one that only shares a brace with it goes", async () => {
  const mine = 'const thoughtOfByTheUser = {\n}\n'
  const { world, preview, undo } = await afterPhase(
    write({ draft: 'run' }),
    userWrites({ draft: 'mine', shared: `original\n${mine}` }),
    command((_, { project }) => {
      renameSync(project.at('draft'), project.at('final'))
      project.write({ shared: 'original\n', part: `// Split off.\n${mine}`, other: '{\n}\n' })
    }),
  )
  expect(conflictsIn(await preview())).toEqual({ final: 'moved', other: null, part: 'moved', shared: 'both' })
  await undo()
  expect(['final', 'part', 'other'].map(world.read)).toEqual(['mine', `// Split off.\n${mine}`, undefined])
})

test("a file of the user's that the executor renames is listed once", async () => {
  const rename = command((_, { project }) => renameSync(project.at('draft'), project.at('final')))
  const { changes } = await afterPhase(write({ own: '1' }), userWrites({ draft: 'mine', notes: 'more' }), rename)
  expect(await changes()).toMatchObject({
    files: [{ path: 'final', from: 'draft', author: 'both' }, { path: 'own' }],
    byOthers: [{ path: 'notes' }],
  })
})

test('a file tool owns only its file, and a command does not own what another session edits meanwhile', async () => {
  const { changes } = await afterPhase(
    (session, { host, project }) => host.act(session, () => project.write({ edited: '1', saved: '1' }), ['edited']),
    command(async (_, world) => {
      world.project.write({ built: '1' })
      await elsewhere(world, () => world.project.write({ theirs: '1' }), ['theirs'])
    }),
  )
  const { files, byOthers } = await changes()
  expect([pathsOf(files), pathsOf(byOthers)]).toEqual([
    ['built', 'edited'],
    ['saved', 'theirs'],
  ])
  expect(files.filter(({ author }) => author)).toEqual([])
})

test.each([
  ['commands', command((_, world) => elsewhere(world, () => world.project.write({ whose: '1' })))],
  [
    'commands',
    (session, world) =>
      world.host.act(session, () => edit({ whose: '1' })(world.host.load('source'), world), ['whose']),
  ],
  [
    'background',
    async (session, world) => {
      await world.host.act(session, () => void (session.hasJobs = () => true))
      world.project.write({ whose: '1' })
    },
  ],
  [
    'large',
    (session, world) => {
      world.host.services.checkpoints.sizeOf = () => 50_001
      return write({ whose: '1' })(session, world)
    },
  ],
])('where we cannot tell (%s), the file says so and is left alone', async (doubt, step) => {
  const { world, changes, preview, undo } = await afterPhase(
    write({ own: '1' }),
    userWrites({}),
    edit({ b: '1' }),
    step,
  )
  expect((await changes()).doubts).toEqual([doubt])
  expect((await changes()).files.at(-1)).toMatchObject({ path: 'whose', author: 'unsure' })
  expect(await preview()).toMatchObject({ doubts: [doubt] })
  await undo()
  expect(['own', 'whose'].map(world.read)).toEqual([undefined, '1'])
})

test.each([
  ['thinks', held => held, 'byOthers'],
  ['runs a command', command, 'files'],
])('what is written while DSH is down after the executor %s is not taken back', async (_, around, list) => {
  const held = gate()
  const { world, changes, undo } = await afterPhase(write({ own: '1' }), userWrites({ early: '1' }), around(held))
  world.close()
  world.project.write({ mine: '1' })
  await world.restart()
  expect(pathsOf((await changes())[list])).toContain('mine')
  await undo()
  expect(['own', 'mine'].map(world.read)).toEqual([undefined, '1'])
})

test('what the user writes while the executor waits between two turns is theirs', async () => {
  const world = await Scripted.booted()
  world.says(1, [write({ own: '1' })], [write({ more: '1' }), finish()])
  const { ref: run } = await world.inPhases()
  world.project.write({ mine: '1' })
  await world.do('run.continue', { run, position: 0 })
  const { files, byOthers } = (await world.get('run.files', { run })).phases[0]
  expect([pathsOf(files), pathsOf(byOthers)]).toEqual([['more', 'own'], ['mine']])
})

test('what changes while the executor waits for its background job may be its own', async () => {
  const world = await Scripted.booted()
  const setJobs = are => session => void (session.hasJobs = () => are)
  world.says(1, [command(setJobs(true))], [write({ own: '1' }), finish()])
  const { ref: run } = await world.inPhases()
  world.project.write({ built: '1' })
  setJobs(false)(world.host.load(world.starts[0].sessionId))
  await world.do('run.continue', { run, position: 0 })
  expect(conflictsIn(await world.get('run.undoPreview', { run, position: 0 }))).toEqual({ built: 'unsure', own: null })
})

test("what a check writes is the run's", async () => {
  const world = await Scripted.booted()
  const { ref: run } = await world.inPhases({ checks: ['echo 1 > report', '', ''] })
  expect(pathsOf((await world.get('run.files', { run })).phases[0].files)).toContain('report')
})

test('a turn after the end of a run is listed apart, and neither undone nor sent on unless ticked', async () => {
  const world = await Scripted.booted()
  const review = await world.submit(PLAN)
  world.inPlace('source', write({ work: '1' }))
  await world.do('execute', { review, route: 'in-place' })
  const { ref: run } = await world.runWith({ state: 'done' })
  world.inPlace('source', write({ essay: 'Owls' }))
  await world.host.load('source').chat('Write an essay on owls.')
  await world.rest()

  const { asPlanned, unplanned, later } = await world.get('run.files', { run })
  expect([pathsOf([...asPlanned, ...unplanned]), pathsOf(later)]).toEqual([['work'], ['essay']])
  const again = await world.get('run.preview', { slot: (await world.tab()).can.runAgain })
  expect(again.said).toMatchObject([{ text: 'Write an essay on owls.', later: true, ticked: false }])
  expect(JSON.stringify(again.parts)).not.toContain('owls')
  const sent = async choice =>
    JSON.stringify((await world.get('run.preview', { slot: (await world.tab()).can.runAgain, ...choice })).parts)
  expect(await sent({ unticked: [] })).not.toContain('owls')
  expect(await sent({ unticked: [], tickedLater: [again.said[0].id] })).toContain('owls')
  expect(conflictsIn(await world.get('run.undoPreview', { run, position: 0 }))).toEqual({ essay: 'later', work: null })
  await world.undo(0)
  expect(['work', 'essay'].map(world.read)).toEqual([undefined, 'Owls'])
})

test('any file can be unticked, also in a redo that undoes first', async () => {
  const { world, run } = await afterPhase(write({ a: '1', b: '1' }))
  const undo = { ...(await world.consent(run, 0)), keep: ['a'] }
  await world.start((await world.tab()).undo.phases[0].redo, { undo })
  expect(['a', 'b'].map(world.read)).toEqual(['1', undefined])
})

test('what an undo removed can be brought back after a redo, a later phase, a prune and a restart', async () => {
  const { world, run, undo } = await afterPhase(write({ 'essay': 'Owls', 'marker.txt': 'first', 'other': '1' }))
  await undo()
  await world.startNext()
  await world.startNext()
  await prune(world.host.services, world.project.directory)
  await world.restart()

  async function bringBack(paths) {
    const { at } = (await world.tab()).undo.kept.at(-1)
    const { digest } = await world.get('run.bringBackPreview', { run, at })
    return world.do('run.bringBack', { run, at, digest, paths })
  }
  expect(await bringBack(['essay', 'marker.txt'])).toEqual({ restored: 2, deleted: 0, left: [] })
  expect(['essay', 'marker.txt', 'other'].map(world.read)).toEqual(['Owls', 'first', undefined])
  expect(await world.tab()).toMatchObject({
    state: 'waiting',
    position: 2,
    undo: { kept: [{}, { kind: 'bring-back' }] },
  })
  await bringBack(['marker.txt'])
  expect(world.marker()).toBe('1\n2\n')
})

test('an ignored file that the phase removed is named', async () => {
  const world = await Scripted.booted()
  world.project.write({ '.git/info/exclude': '.env\n', '.env': 'secret' })
  world.says(1, [command((_, { project }) => rmSync(project.at('.env'))), finish()])
  const { ref: run } = await world.inPhases()
  expect((await world.get('run.files', { run })).phases[0]).toMatchObject({ files: [], vanished: ['.env'] })
})

const gitStep = (...args) => command((_, { project }) => git(project.directory, ...args))

test("a row has the executor's commits and its switch of branch, and an undo says what stays in git", async () => {
  const { world, run, changes, preview } = await afterPhase(
    gitStep('checkout', '-qb', '功能'),
    write({ shared: 'run' }),
    gitStep('commit', '-qam', 'By the executor'),
    (_, { project }) => git(project.directory, 'commit', '-q', '--allow-empty', '-m', 'By the user'),
    write({ staged: '1', loose: '1' }),
    gitStep('add', 'staged'),
  )
  expect(await changes()).toMatchObject({ commits: [{ subject: 'By the executor' }], switches: [{ to: '功能' }] })
  const commits = [{ subject: 'By the executor' }, { subject: 'By the user' }]
  expect(await preview()).toMatchObject({ commits, staged: ['staged'], obstacle: null })

  git(world.project.directory, 'checkout', '-qb', 'other')
  const { obstacle, digest } = await preview()
  expect(obstacle).toEqual({ code: 'other-branch', detail: '功能' })
  expect(await world.ask('run.undo', { run, position: 0, digest })).toMatchObject(refusal('other-branch'))
  expect(world.read('shared')).toBe('run')
})

test("the branch of the work is the executor's last, whoever wrote in between, and not that of a later turn", async () => {
  const { world, preview } = await afterPhase(
    write({ own: '1' }),
    userWrites({ mine: '1' }),
    gitStep('checkout', '-qb', 'feature'),
  )
  expect((await preview()).obstacle).toBeNull()
  await world.startNext()
  await world.startNext()
  git(world.project.directory, 'checkout', '-qb', 'essays')
  world.says(3, [write({ essay: 'Owls' })])
  await world.chat(2, 'Write an essay on owls.')
  expect(conflictsIn(await preview())).toMatchObject({ essay: 'later' })
  expect((await preview()).obstacle).toEqual({ code: 'other-branch', detail: 'feature' })
})

test('the files of another branch that the executor switched to are not taken for its work', async () => {
  const prepare = (_, { project }) => {
    git(project.directory, 'checkout', '-qb', 'other')
    project.write({ shared: 'theirs' })
    git(project.directory, 'commit', '-qam', 'Other')
    git(project.directory, 'checkout', '-q', '-')
  }
  const { preview } = await afterPhase(prepare, gitStep('checkout', '-q', 'other'), write({ own: '1' }))
  expect(await preview()).toMatchObject({ doubts: ['switched'] })
  expect(conflictsIn(await preview())).toEqual({ own: null, shared: 'unsure' })
})
