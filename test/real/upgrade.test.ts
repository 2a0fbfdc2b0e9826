/**
 * A home that Great Plan 0.3.0 wrote on DSH 0.1.0-rc.8 opens on this DSH. The fixture is that home's logs and storage as
 * Brotli-compressed JSON, with placeholders for its folder. Each planner has a workspace of the same name.
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { brotliDecompressSync, zstdCompressSync } from 'node:zlib'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { PRO, refusal, ROUTES } from '../dsh/choices.ts'
import { readings } from '../dsh/compaction-settings.ts'
import { Dsh } from '../dsh/dsh.ts'
import { phaseScript, runsOf, runWith } from '../dsh/phases.ts'
import { call, PLAN, SUMMARY } from '../dsh/script.ts'
import { Session } from '../dsh/session.ts'

const dsh = new Dsh({ instruments: false })
const root = dirname(dsh.home)
const packed = readFileSync(join(import.meta.dirname, 'fixtures/home-of-dsh-0.1.json.br'))
const { planners, files } = JSON.parse(brotliDecompressSync(packed).toString())

const planner = name => new Session(dsh, planners[name], { id: '', path: join(root, name) })
const statesOf = ({ state, phases, forgotten }) => [state, phases.map(phase => phase.state).join(), forgotten]

beforeAll(async () => {
  await dsh.install()
  const placed = text =>
    text
      .replaceAll('{{root}}', JSON.stringify(root).slice(1, -1))
      .replaceAll('{{slug}}', root.replace(/[\\/:]+/g, '-').replace(/^-/, ''))
      // A run that has rested for long enough is dropped.
      .replace(/"savedAt": \d+/g, `"savedAt": ${Date.now()}`)
  for (const name of Object.keys(planners)) mkdirSync(join(root, name))
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, placed(name))
    mkdirSync(dirname(path), { recursive: true })
    const frames = () =>
      placed(text)
        .split(/(?<=\n)/)
        .map(line => zstdCompressSync(line))
    writeFileSync(path, name.endsWith('.zstd') ? Buffer.concat(frames()) : placed(text))
  }
  // As if DSH had been killed after copying the first run out of the shared file.
  const shared = JSON.parse(readFileSync(join(dsh.home, 'storages/great_plan_run_records.json'), 'utf8'))
  const [key, record] = Object.entries(shared.tables.runs)[0]!
  const folder = join(dsh.home, 'storages/great_plan_run_records/runs')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, `${key}.json`), JSON.stringify({ version: 1, record }))
  await dsh.start()
  dsh.model.on({}, phaseScript)
})
afterAll(() => dsh.dispose())

test('every run is listed once, as it was, and so are the settings', async () => {
  const shown = {}
  for (const name of Object.keys(planners)) shown[name] = (await runsOf(planner(name))).map(statesOf)
  const [waiting, done] = [
    ['waiting', 'done,waiting,waiting', false],
    ['done', 'done', false],
  ]
  expect(shown).toEqual({
    phased: [waiting],
    instant: [done],
    summary: [done],
    approved: [done, done],
    edited: [done],
    coded: [waiting],
  })
  const plans = await dsh.api.get('plans')
  expect([plans.runs.length, plans.storage]).toEqual([7, null])
  const { settings, host } = await dsh.api.get('settings')
  expect([settings.compactionMode, host.warnings]).toEqual(['instant', []])
})

test("an executor's cards lead to its run, which goes on to its end with its checks", async () => {
  const session = planner('phased')
  const [{ ref, phases, can }] = await runsOf(session)
  expect(await runsOf(session.sibling(phases[0].sessionId))).toMatchObject([{ ref }])
  // DSH has stopped listing the model that was its default, and only the user may choose another.
  expect(await dsh.api.ask('run.start', { slot: can.next })).toMatchObject(refusal('model-unavailable'))
  await dsh.api.get('run.start', { slot: can.next, model: PRO })
  await dsh.api.get('run.automatic', { run: ref, on: true })
  const run = await runWith(session, { state: 'done' })
  expect(session.marker()).toBe('1\n2\n3\n')
  expect(run.phases.map(({ lastCheck }) => lastCheck?.outcome)).toEqual(['passed', 'passed', undefined])
})

test('a run under the preset that DSH has renamed goes on under it', async () => {
  const session = planner('coded')
  const [{ can, phases }] = await runsOf(session)
  expect(phases[0].report.notes).toBe('From a program.')
  const held = dsh.model.hold({})
  onTestFinished(held.release)
  const { sessionId } = await dsh.api.get('run.start', { slot: can.next, model: PRO })
  expect(await held.reached).toMatchObject({ sessionId, tools: expect.arrayContaining(['run_code']) })
  await session.sibling(sessionId).call('cancel')
})

test('an id in an older notice restores what the notice hides, before and after more is compacted', async () => {
  const session = planner('instant')
  const restored = async id => {
    dsh.model.queue({ sessionId: session.id }, call('restore_context', { id }), { text: 'Read.' })
    await session.chat('Read it again.')
    return session
      .requests()
      .at(-1)!
      .messages.findLast(({ role }) => role === 'tool')!.text
  }
  const idsIn = ({ text }) => [...text.matchAll(/restore_context id: (r\d+)/g)].map(([, id]) => id)
  await session.chat('Hello.')
  const older = idsIn(session.requests().at(-1)!)
  expect(older).toHaveLength(3)
  for (const [index, id] of older.entries()) expect(await restored(id)).toMatch(new RegExp(`^finding-${index} 00001`))

  const review = await session.plan({ plan: `${PLAN}3. Once more.\n`, steps: readings(5, 3000) })
  await dsh.api.get('execute', { review, ...ROUTES.instant })
  const newer = idsIn(await session.executed()).filter(id => !older.includes(id))
  expect(await restored(newer[0])).toMatch(/^part0 00001/)
})

test('a summarized session goes on with its summary and its plan', async () => {
  const session = planner('summary')
  await session.chat('Hello.')
  const { text } = session.requests().at(-1)!
  expect([SUMMARY, PLAN, 'Be brief.'].filter(part => !text.includes(part))).toEqual([])
})

test("the edit and the comment on a session's second plan are there, and the edit runs", async () => {
  const session = planner('edited')
  const { review, revising } = await dsh.api.get('dialog', { sessionId: session.id })
  expect(revising.comments).toMatchObject([{ text: '为什么要追加？' }])
  await dsh.api.get('execute', { review, ...ROUTES.summary, revision: revising.revision.hash })
  expect((await session.executed()).text).toContain('2. Say nothing.')
  await runWith(session, { state: 'done' })
})

test('after a restart, the runs from before the move and since are all still there', async () => {
  const all = () =>
    Promise.all(
      ['phased', 'instant', 'edited'].map(async name =>
        (await runsOf(planner(name))).map(run => [run.ref, statesOf(run)]),
      ),
    )
  const before = await all()
  expect(before.map(runs => runs.length)).toEqual([1, 2, 2])
  await dsh.restart()
  expect(await all()).toEqual(before)
})
