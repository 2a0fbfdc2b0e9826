// A plan changes before its run or on the way: in the dialog, in the tab, or in its file.
import { Scripted } from './scripted.ts'
import { startFromFile } from './plan-file.ts'
import { expect, test } from 'vitest'
import { phasedPlan } from '../../dsh/phases.ts'

const PLAN = phasedPlan()
const withPage = words => `${PLAN}\n${words}\n`

test('an edit is made once, is refused when it is out of date, and outlasts a restart', async () => {
  const world = await Scripted.booted()
  const run = await world.inPhases({ checks: ['', 'true # store', ''] })
  async function editOf(text, version = 0) {
    const { phases } = await world.get('run.editPreview', { run: run.ref, text })
    return { run: run.ref, version, text, phases: phases.filter(({ started }) => !started) }
  }
  const mine = await editOf(
    PLAN.replace('## Phase 2: Store', '## Phase 2: Login\n\nMINE\n\n## Phase 3: Store').replace('3: Page', '4: Page'),
  )
  const theirs = await editOf(withPage('THEIRS'))
  const late = await editOf(mine.text.replace('MINE', 'LATE'), 1)
  expect(await world.click('run.edit', await editOf(PLAN.replace('1: Parser', '1: Lexer')))).toBe(
    'started-phase-changed',
  )
  await Promise.all([world.get('run.edit', mine), world.get('run.edit', mine)])
  expect(await world.click('run.edit', theirs)).toBe('plan-edited')

  await world.restart()
  await world.start(run.can.next)
  expect(world.lastMessage()).toMatch(/Yours is 2\/4 "Login"[^]*MINE/)
  expect(await world.click('run.edit', late)).toBe('started-phase-changed')
  const { phases } = await world.runWith({ state: 'waiting', position: 2 })
  expect(phases.map(({ title, check, versions }) => [title, check, versions])).toEqual([
    ['Parser', null, [0]],
    ['Login', null, [1]],
    ['Store', 'true # store', []],
    ['Page', null, []],
  ])
  expect(await world.get('run.plan', { run: run.ref, version: 0 })).toEqual({ plan: PLAN })
  expect(await world.get('run.plan', { run: run.ref })).toMatchObject({ plan: mine.text })
})

test('a changed file holds an automatic run, through a restart, until the user follows it as they saw it', async () => {
  const { world, ref, save, goOn } = await startFromFile({ automatic: true })
  save(withPage('FIRST-THOUGHT'))
  await goOn()
  // The list wakes nothing and reads no file, so the run stopped by itself.
  await expect.poll(world.listed, { timeout: 60_000 }).toMatchObject([{ needsUser: true }])
  await world.restart()
  await world.runWith({ state: 'waiting', reason: 'file' })
  await world.do('run.automatic', { run: ref, on: true })
  const seen = await world.get('run.fileChange', { run: ref })
  save(withPage('SECOND-THOUGHT\n\nVerify: `node --test`'))
  const follow = ({ digest }) => ({ run: ref, digest, follow: 'file' })
  expect(await world.click('run.fileAnswer', follow(seen))).toBe('plan-file-changed')
  expect(world.marker()).toBe('1\n')

  const change = await world.get('run.fileChange', { run: ref })
  expect(change.difference.remaining[1]).toMatchObject({ check: 'node --test', was: { check: '' } })
  await world.do('run.fileAnswer', follow(change))
  const { edits, phases } = await world.runWith({ state: 'done' })
  expect(world.lastMessage()).toContain('SECOND-THOUGHT')
  expect([edits[0].source, phases[2].lastCheck.outcome]).toEqual(['file', 'passed'])
})

test('a click is refused for a changed file, and once it is declined neither it nor its command comes up again', async () => {
  const { world, ref, save, goOn } = await startFromFile()
  await goOn()
  const { can } = await world.runWith({ state: 'waiting', position: 1 })
  save(withPage('Verify: `npm test unwanted`'))
  expect(await world.click('run.start', { slot: can.next })).toBe('plan-file-changed')
  const { digest } = await world.get('run.fileChange', { run: ref })
  await world.do('run.fileAnswer', { run: ref, digest, follow: 'run' })
  await world.restart()
  await world.do('run.automatic', { run: ref, on: true })
  expect(await world.runWith({ state: 'done' })).toMatchObject({ edits: [], phases: [{}, {}, { check: null }] })
  expect(world.lastMessage()).not.toContain('unwanted')
})

test.each([
  [
    'ticked and saved on Windows',
    `\uFEFF${PLAN.replace(/^## Phase 1.*/m, '$& ✅').replaceAll('\n', '\r\n')}`,
    undefined,
  ],
  ['left as it was before the user revised the plan', PLAN, withPage('REVISED')],
])('a file that is %s stops nothing', async (_name, text, revised) => {
  const { world, save, goOn } = await startFromFile({ automatic: true }, { revised })
  save(text)
  await goOn()
  await world.runWith({ state: 'done' })
  expect(world.marker()).toBe('1\n2\n3\n')
})

test('an edit that another tab replaced does not run, and the latest outlasts a restart', async () => {
  const world = await Scripted.booted()
  const review = await world.submit()
  const edited = withPage('Say nothing.')
  const comment = { section: '0:Background', heading: 'Background', text: '为什么要追加？' }
  const { hash } = await world.get('revision.use', { review, text: '# First' })
  await Promise.all([
    world.get('revision.use', { review, text: edited }),
    world.get('revision.comment', { review, comment }),
  ])
  expect(await world.click('execute', { route: 'in-place', review, revision: hash })).toBe('revision-changed')
  expect(await world.click('revision.use', { review, text: '\n' })).toBe('plan-empty')
  expect(await world.click('revision.use', { review, text: '字'.repeat(128_001) })).toBe('revision-too-long')
  await world.restart()
  const { revising } = await world.get('dialog', { sessionId: 'source' })
  expect(revising).toMatchObject({ revision: { text: edited }, comments: [comment] })
  expect(world.disk.executions).toEqual([])
})
