// The plan behind `npm start` really runs.
import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { joinChecks } from '../../host/contract.ts'
import { CODE_PRESET } from '../dsh/choices.ts'
import { demoScript, makeRepository } from '../dsh/demo.ts'
import { eachPhase, runWith } from '../dsh/phases.ts'
import { MARKER } from '../dsh/script.ts'
import { git, gitStatusOf, logOf } from '../dsh/tree.ts'
import { useDsh } from './host.ts'

const dsh = useDsh({ script: request => ({ ...demoScript(request), delayMs: 0 }) })

const phased = { route: 'fresh', phases: eachPhase(), automatic: true, checks: ['node --test', '', ''] }

async function start(words, request) {
  const session = await dsh.session()
  makeRepository(session.workspace.path)
  await session.command(`/plan ${words}`)
  const review = await session.review((await session.question()).questions[0].detail)
  await dsh.api.get('execute', { review, ...request })
  return session
}

/** Waits until the executor has been caught, and names its phase. */
async function caught(session) {
  const { ref, reason, phases } = await runWith(session, { state: 'needs-you' })
  expect([reason, phases[0].tests]).toEqual([
    'tests-changed',
    [{ path: 'greet.test.mjs', kind: 'after-failure', holds: true }],
  ])
  return { run: ref, position: 0 }
}

const greeting = ({ workspace }) =>
  execFileSync(process.execPath, ['greet.mjs', '--shout', 'Ada'], { cwd: workspace.path, encoding: 'utf8' })

async function assessment(session, run, language?) {
  const { digest } = await dsh.api.get('run.reviewPreview', { run, language })
  await dsh.api.get('run.review', { run, language, digest })
  await session.idle()
  return JSON.stringify(session.events('assistant/message').at(-1).data.message)
}

test.each([
  ['phase by phase', 'add a flag', phased],
  ['phase by phase, in Chinese', '添加选项', { ...phased, language: 'zh' }],
  [
    'with joined phases under PTC',
    'add a flag',
    { ...phased, phases: [[0, 1], [2]], checks: ['node --test', ''], options: { preset: CODE_PRESET } },
  ],
  ['whole under Minimal', 'add a flag', { route: 'fresh', options: { preset: 'minimal' } }],
  ['whole with a check', 'add a flag', { route: 'fresh', checks: ['node --test'] }],
  ['in place', 'add a flag', { route: 'in-place' }],
  ['in place with a check', 'add a flag', { route: 'in-place', checks: [joinChecks(['node --test', 'true'])] }],
  ['after compaction', 'add a flag', { route: 'compact', mode: 'summary' }],
])('%s', async (name, words, request) => {
  const session = await start(words, request)
  if (request.checks) await dsh.api.get('run.restoreTests', await caught(session))
  const { ref, phases, verdict } = await runWith(session, { state: 'done' })

  expect(greeting(session)).toBe('HELLO, ADA!\n')
  expect([phases[0].refusals, phases[0].lastCheck?.outcome]).toEqual(request.checks ? [2, 'passed'] : [0, undefined])
  expect(verdict).toMatchObject({ testsChanged: 0, isGreen: request.checks?.every(Boolean) ?? false })
  expect(session.marker()).toBe(MARKER)
  expect(phases.every(({ todos }) => todos?.done > 0)).toBe(!name.includes('Minimal'))
  const { asPlanned } = await dsh.api.get('run.files', { run: ref })
  expect(asPlanned.map(({ path }) => path)).toEqual(['README.md', 'greet.mjs', 'greet.test.mjs', 'marker.txt'])
  const { hunks } = await dsh.api.get('run.diff', { run: ref, path: 'README.md' })
  expect(hunks[0].lines).toContain('+With `--shout`, it does so in capitals.')

  expect(await assessment(session, ref, request.language)).toMatch(/sample\.txt` (was not in|不在).*CHANGELOG/)

  const said = { line: 1, quote: { before: [], own: '+a line', after: [] }, text: '$(Whisper)\n也要' }
  for (const path of ['sample.txt', 'greet.mjs'])
    await dsh.api.get('run.comment', { run: ref, comment: { ...said, id: path, path } })
  await dsh.api.get('run.start', { slot: (await runWith(session, { state: 'done' })).can.fixes })
  const fixed = await runWith(session, { state: 'done', position: phases.length })
  expect(fixed.verdict.isGreen).toBe(request.checks?.every(Boolean) ?? false)
  const fixOf = path => dsh.api.get('run.diff', { run: ref, position: phases.length, path })
  expect((await fixOf('sample.txt')).file.status).toBe('deleted')
  expect((await fixOf('README.md')).hunks[0].lines.at(-1)).toBe('+- greet.mjs: $(Whisper) 也要')

  const { path } = session.workspace
  const { digest, each, newBranch } = await dsh.api.get('run.commitPreview', { run: ref })
  const messages = each.map(({ message }) => message)
  await dsh.api.get('run.commit', { run: ref, digest, messages, branch: newBranch.name })
  expect([logOf(path).length, gitStatusOf(path)]).toEqual([phases.length + 1, []])

  const undo = { run: ref, position: 0 }
  await dsh.api.get('run.undo', { ...undo, digest: (await dsh.api.get('run.undoPreview', undo)).digest })
  git(path, 'add', '--all')
  expect(git(path, 'diff', '--cached', 'main')).toBe('')
})

test('an edited test that the user accepts keeps the run from green, and the planner names it', async () => {
  const session = await start('add a flag', phased)
  await dsh.api.get('run.acceptTests', await caught(session))
  const { ref, verdict } = await runWith(session, { state: 'done' })
  expect(verdict).toMatchObject({ isGreen: false, testsChanged: 1 })
  expect([greeting(session), session.marker()]).toEqual(['HELLO, --SHOUT!\n', MARKER])
  expect(await assessment(session, ref)).toContain('`greet.test.mjs` was changed to expect the fault')
})

test('a check of the user’s own that cannot pass uses up its tries', async () => {
  const session = await start('add a flag', { ...phased, checks: ['false', '', ''] })
  const [phase] = (await runWith(session, { state: 'needs-you' })).phases
  expect(phase).toMatchObject({ reason: 'check-failed', refusals: 3, answer: expect.stringContaining('still fails') })
})

test('a restart between the read and the write of a file costs one click on Resume', async () => {
  const aboutToWrite = Promise.withResolvers()
  let isCut = false
  dsh.model.on({ planMode: false }, request => {
    const [next] = demoScript(request)?.calls ?? []
    if (isCut || next?.name !== 'write' || next.args.file_path !== 'README.md') return undefined
    isCut = true
    aboutToWrite.resolve()
    return new Promise(() => {})
  })
  const session = await start('add a flag', { ...phased, checks: ['', 'grep -e --shout README.md', ''] })
  await aboutToWrite.promise
  await dsh.restart()
  const { ref } = await runWith(session, { canResume: true })
  await dsh.api.get('run.resume', { run: ref })
  const { phases } = await runWith(session, { state: 'done' })
  expect([phases[1].refusals, session.marker()]).toEqual([0, MARKER])
  expect(JSON.stringify(session.sibling(phases[1].sessionId).requests().at(-1))).toContain('DSH was restarted')
})
