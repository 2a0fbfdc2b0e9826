// The plan behind `npm start` really runs.
import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { CODE_PRESET } from '../dsh/choices.ts'
import { demoScript, makeRepository } from '../dsh/demo.ts'
import { eachPhase, runWith } from '../dsh/phases.ts'
import { MARKER } from '../dsh/script.ts'
import { useDsh } from './host.ts'

const dsh = useDsh({ script: request => ({ ...demoScript(request), delayMs: 0 }) })

const phased = { route: 'fresh', phases: eachPhase(), automatic: true, checks: ['node --test', '', ''] }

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
  ['after compaction', 'add a flag', { route: 'compact', mode: 'summary' }],
])('%s', async (name, words, request) => {
  const session = await dsh.session()
  makeRepository(session.workspace.path)
  await session.command(`/plan ${words}`)
  const review = await session.review((await session.question()).questions[0].detail)
  await dsh.api.get('execute', { review, ...request })
  const { ref, phases } = await runWith(session, { state: 'done' })

  expect(
    execFileSync(process.execPath, ['greet.mjs', '--shout', 'Ada'], { cwd: session.workspace.path, encoding: 'utf8' }),
  ).toBe('HELLO, ADA!\n')
  const refused = session.sibling(phases[0].sessionId).requests().at(-1).text.includes('HELLO, --SHOUT!')
  expect([refused, phases[0].lastCheck?.outcome]).toEqual(request.checks ? [true, 'passed'] : [false, undefined])
  expect(session.marker()).toBe(MARKER)
  expect(phases.every(({ todos }) => todos?.done > 0)).toBe(!name.includes('Minimal'))
  const { asPlanned } = await dsh.api.get('run.files', { run: ref })
  expect(asPlanned.map(({ path }) => path)).toEqual(['README.md', 'greet.mjs', 'greet.test.mjs', 'marker.txt'])
  const { hunks } = await dsh.api.get('run.diff', { run: ref, path: 'README.md' })
  expect(hunks[0].lines).toContain('+With `--shout`, it does so in capitals.')

  const { digest } = await dsh.api.get('run.reviewPreview', { run: ref, language: request.language })
  await dsh.api.get('run.review', { run: ref, language: request.language, digest })
  await session.idle()
  expect(JSON.stringify(session.events('assistant/message').at(-1))).toMatch(/sample\.txt` (was not in|不在)/)

  const undo = { run: ref, position: 0 }
  await dsh.api.get('run.undo', { ...undo, digest: (await dsh.api.get('run.undoPreview', undo)).digest })
  const unstaged = ['ls-files', '--modified', '--others']
  expect(execFileSync('git', unstaged, { cwd: session.workspace.path, encoding: 'utf8' })).toBe('')
})

test('a check of the user’s own that cannot pass uses up its tries', async () => {
  const session = await dsh.session()
  await session.command('/plan add a flag')
  const review = await session.review((await session.question()).questions[0].detail)
  await dsh.api.get('execute', { review, ...phased, checks: ['false', '', ''] })
  const [phase] = (await runWith(session, { state: 'needs-you' })).phases
  expect(phase).toMatchObject({ reason: 'check-failed', refusals: 3, answer: expect.stringContaining('still fails') })
})
