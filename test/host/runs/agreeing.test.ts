// A plan's file and its run agree, or the run says how they differ.
import { finish, gate, Scripted, usualSteps } from './scripted.ts'
import { opened, startFromFile } from './plan-file.ts'
import { expect, test } from 'vitest'
import { phasedPlan } from '../../dsh/phases.ts'

const PLAN = phasedPlan()
const LOGIN = '\n## Phase 4: Login\n\nLOGIN-WORK\n'
const FIRST_TWO = { automatic: true, phases: [[0], [1]] }

async function asked(world, ref) {
  await world.runWith({ state: 'waiting', reason: 'file', needsUser: true })
  const { digest, difference } = await world.get('run.fileChange', { run: ref })
  return { ...difference, answer: follow => world.do('run.fileAnswer', { run: ref, digest, follow }) }
}

const titlesOf = async world => (await world.runWith({ state: 'done' })).phases.map(({ title }) => title)

test('a phase that is appended while the last one runs keeps the run from finishing, also after a restart', async () => {
  const { world, ref, save, goOn } = await startFromFile({ automatic: true })
  world.says(3, [() => save(PLAN + LOGIN), ...usualSteps(3)])
  await goOn()
  await expect.poll(world.listed, { timeout: 60_000 }).toMatchObject([{ reason: 'file', isAtEnd: true }])
  await world.restart()
  await (await asked(world, ref)).answer('file')
  await world.do('run.resume', { run: ref })
  expect(await titlesOf(world)).toEqual(['Parser', 'Store', 'Page', 'Login'])
})

test.each([
  ['takes the number of one that was left out', PLAN, PLAN.replace(/## Phase 3[^]*/, LOGIN.replace('4', '3')), 'Login'],
  ['is no longer put off', PLAN.replace('3: Page', '$& (future)'), PLAN, 'Page'],
])('a phase that %s is asked about, and then runs', async (_, plan, changed, title) => {
  const { world, ref, save, goOn } = await startFromFile(FIRST_TWO, { plan })
  save(changed)
  await goOn()
  await (await asked(world, ref)).answer('file')
  expect(await titlesOf(world)).toEqual(['Parser', 'Store', title])
})

test('a rule above the phases reaches the later executors', async () => {
  const { world, ref, save, goOn } = await startFromFile({ automatic: true })
  save(PLAN.replace('as it is.', '$& Never touch the production database.'))
  await goOn()
  await (await asked(world, ref)).answer('file')
  await world.runWith({ state: 'done' })
  expect(world.starts.map(({ text }) => text.includes('production database'))).toEqual([false, true, true])
})

test('a phase that someone ticks off does not run, and the planner hears of it as it was', async () => {
  const { world, ref, save, goOn } = await startFromFile({ automatic: true })
  save(PLAN.replace('2: Store', '$& ✅'))
  await goOn()
  const { dropped, answer } = await asked(world, ref)
  expect(dropped).toEqual([expect.stringContaining('Store')])
  await answer('file')
  expect([await titlesOf(world), world.marker()]).toEqual([['Parser', 'Page'], '1\n3\n'])
  const { text } = await world.get('run.reviewPreview', { run: ref })
  expect(text).toMatch(/changed while it ran.*marked these as done/s)
  expect(text).not.toMatch(/before it ran|I left these out/)
})

test('an open box in a finished phase is named, and a redo takes it in', async () => {
  const { world, ref, save, goOn } = await startFromFile(FIRST_TWO)
  world.says(2, [() => save(PLAN.replace('\n## Phase 2', '\n- [ ] 加索引\n$&')), ...usualSteps(2)])
  await goOn()
  const { reopened } = await asked(world, ref)
  expect(reopened).toEqual([{ title: 'Phase 1: Parser', boxes: ['加索引'] }])
  await world.start({ run: ref, position: 0, attempt: 1 }, { followFile: true })
  await world.runWith({ state: 'done' })
  expect(world.starts[2].text).toMatch(/Yours is 1.*加索引/s)
})

test.each([undefined, false])(
  'a blocked phase that is corrected in the file is redone with followFile %s',
  async followFile => {
    const { world, ref, save, goOn } = await startFromFile({}, { steps: [finish('blocked')] })
    await goOn()
    save(PLAN.replace('Append to', 'CORRECTED: append to').replaceAll('\n', '\r\n'))
    const slot = { run: ref, position: 0, attempt: 1 }
    expect(await world.click('run.start', { slot })).toBe('plan-file-changed')
    const { correction, shown } = await world.get('run.preview', { slot, followFile })
    expect(JSON.stringify(correction.changes)).toContain('CORRECTED')
    await world.start(slot, { shown, followFile })
    expect(world.lastMessage().includes('CORRECTED')).toBe(followFile !== false)
    expect(await world.tab()).toMatchObject({ state: 'waiting', reason: 'click', position: 1 })
  },
)

test('a new session is warned of the unfinished run of its file', async () => {
  const { world, ref, goOn } = await startFromFile()
  await goOn()
  await opened(world, PLAN, 'source-2')
  const warning = async sessionId => (await world.get('dialog', { sessionId })).ranBefore
  expect(await warning('source-2')).toEqual({ sessionId: world.starts[0].sessionId, isUnfinished: true })
  await world.do('run.end', { run: ref })
  expect(await warning('source-2')).toBeNull()
})

test.each([true, false])('a run whose last phase ends under an open editor waits for it: saved %s', async isSaved => {
  const world = await Scripted.booted()
  const held = gate()
  world.says(3, [held, ...usualSteps(3)])
  const { ref } = await world.inPhases({ automatic: true })
  const editing = open => world.do('run.editing', { run: ref, editor: 'window', open })
  await editing(true)
  held.open()
  await world.runWith({ state: 'waiting', reason: 'editing', isAtEnd: true, needsUser: false })
  if (isSaved) expect(await world.edit(PLAN + LOGIN)).toBeUndefined()
  await editing(false)
  expect(await titlesOf(world)).toHaveLength(isSaved ? 4 : 3)
})
