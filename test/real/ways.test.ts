// What the dialog's less usual choices lead to on the host. Component tests cover the dialog's side of each.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PLANNER, PRO, refusal, ROUTES } from '../dsh/choices.ts'
import { readings, toolResults, work } from '../dsh/compaction-settings.ts'
import { approvalIn, expectRanFresh, expectRanOnce, expectStillPending, occurrences } from '../dsh/outcome.ts'
import { bash, call, longExploration, MARKER, PIXEL, PLAN } from '../dsh/script.ts'
import { planned, sandboxOf, useDsh } from './host.ts'

const dsh = useDsh()

test('Instant runs the plan with no summary request, and the executor restores what was hidden', async () => {
  const session = await dsh.session()
  writeFileSync(join(session.workspace.path, 'notes.txt'), '第一行 😀\r\n{{model}} "quoted"\n'.repeat(400))
  const review = await session.plan({ steps: [bash('cat notes.txt', 'Reading the notes.'), ...readings(9, 4000)] })
  const [original] = toolResults(session.requests().at(-1))
  await dsh.api.get('execute', { review, ...ROUTES.instant })

  const first = await session.executed()
  expect(session.marker()).toBe(MARKER)
  expect(dsh.model.received({ kind: 'summary' })).toEqual([])
  expect(first.text).not.toContain('第一行')
  for (const kept of ['Plan the marker.', 'Reading the notes.', PLAN]) expect(first.text).toContain(kept)

  const found = toolResults(await work(session, [call('restore_context', { query: '第一行' })])).at(-1)
  const [id] = found.match(/^r\d+/m)
  const pages = toolResults(
    await work(
      session,
      [1, 2].map(page => call('restore_context', { id, page })),
    ),
  ).slice(-2)
  expect(pages.map(page => page.replace(/\n\[r\d+: page \d of 2.*\]$/, '')).join('')).toBe(original)

  const [, group] = first.text.match(/Reading the notes\.\n\[(c\d+)/)!
  const [restored, unknown] = toolResults(
    await work(
      session,
      [group, 'r99999'].map(id => call('restore_context', { id })),
    ),
  ).slice(-2)
  expect(restored).toContain('"command":"cat notes.txt"')
  expect(unknown).toContain('has no id "r99999"')
})

async function failSummary() {
  const { session, review } = await planned(dsh, { steps: longExploration() })
  dsh.model.queue({ kind: 'summary' }, { error: { status: 400, message: 'The summarizer is down.' } })
  const request = { review, route: 'compact', mode: 'summary', model: PRO }
  expect(await dsh.api.ask('execute', request)).toMatchObject(refusal('summary-failed'))
  return { session, review }
}

test('after a failed summary, Instant compacts without the model and executes', async () => {
  const { session, review } = await failSummary()
  await dsh.api.get('execute', { review, ...ROUTES.instant })
  const { text } = await expectRanOnce(session)
  expect(text).toContain('[compacted')
  expect(text).not.toContain('finding-0 00200')
  expect(dsh.model.received({ kind: 'summary' })).toHaveLength(1)
})

test("after a failed summary, DSH's own Approve runs on the planner's model", async () => {
  const { session } = await failSummary()
  expect((await expectStillPending(session)).model).toBe(PLANNER)
})

test('an image can be left out for a text-only model', async () => {
  const session = await dsh.session()
  await session.useModel('acme', 'acme-vision')
  const review = await session.plan({ images: [PIXEL] })
  await dsh.api.get('execute', { review, route: 'fresh', model: PRO, options: { includeImages: false } })
  const { first } = await expectRanFresh(session)
  expect([first.model, approvalIn(first).images]).toEqual([PRO.model, []])
})

test("the dialog gets the composer's model and every provider, and an effort left open is the provider's", async () => {
  const session = await dsh.session()
  await session.useModel(PRO.provider, PLANNER, 'low')
  const review = await session.plan()
  const { initial, catalog } = await dsh.api.get('dialog', { sessionId: session.id })
  expect(initial.model).toEqual({ provider: PRO.provider, model: PLANNER, effort: 'low' })
  expect(catalog.providers.map(({ models }) => models.length)).toEqual([2, 3])
  expect(catalog.failures).toMatchObject([{ name: 'Offline Cloud' }])
  await dsh.api.get('execute', { review, route: 'in-place', model: { provider: PRO.provider, model: PLANNER } })
  expect(await expectRanOnce(session)).toMatchObject({ model: PLANNER, effort: 'high' })
})

test('a remembered model that no longer exists is named, and not offered', async () => {
  const { session, review } = await planned(dsh)
  const remember = { model: { ...PRO, model: 'retired-model' }, preset: 'standard', compactionMode: 'summary' }
  await dsh.api.get('execute', { review, route: 'in-place', remember })
  await expectRanOnce(session)
  const next = await dsh.session({ workspace: session.workspace })
  await next.plan()
  expect(await dsh.api.get('dialog', { sessionId: next.id })).toMatchObject({
    initial: { model: { model: PLANNER } },
    remembered: { choices: remember, gone: ['model'] },
  })
  expect((await dsh.api.get('status', { sessionId: next.id })).usual).toBeUndefined()
})

test('a fresh start remembers a narrower permission, until one is remembered with more', async () => {
  const { workspace } = await dsh.session()
  async function start(request) {
    const { session, review } = await planned(dsh, { steps: [] }, { workspace })
    const { usual } = await dsh.api.get('status', { sessionId: session.id })
    const remember = { model: PRO, preset: null, route: request.route }
    const { sessionId } = await dsh.api.get('execute', { review, remember, ...request })
    await session.sibling(sessionId).executed()
    const { remembered } = await dsh.api.get('settings')
    const limit = remembered.find(({ directory }) => directory === workspace.path).choices.permission?.id
    return { offered: usual?.permission, ran: sandboxOf(session.sibling(sessionId)), limit }
  }
  const fresh = permission => ({ route: 'fresh', options: { permission } })
  expect(await start(fresh('read-only'))).toEqual({ ran: 'read-only', limit: 'read-only' })
  expect(await start({ route: 'in-place' })).toEqual({
    offered: 'read-only',
    ran: 'workspace-write',
    limit: 'read-only',
  })
  expect(await start(fresh('danger-full-access'))).toEqual({ ran: 'danger-full-access' })
})

test.each(['instant', 'summary'])('where %s saves nothing, the one click runs the plan in place', async mode => {
  const { session, review } = await planned(dsh, { steps: [] })
  dsh.model.on({ kind: 'summary', sessionId: session.id }, { text: 'word '.repeat(4000) })
  const { summaryGuess, basis } = await dsh.api.get('estimate', { review })
  // The user's words are quoted after a summary, so this one would only add to the context.
  expect(summaryGuess).toBeGreaterThan(basis.inPlace.rewritten)
  await dsh.api.get('execute', { review, route: 'compact', mode, orInPlace: true })
  await expectRanOnce(session)
})

test('an edit of 128,000 characters runs in place, and one character more is refused', async () => {
  const longest = `# 长计划\n\n${'𠮷野家的会话。\n'.repeat(15_999)}完`
  const { session, review } = await planned(dsh)
  expect(await dsh.api.ask('revision.use', { review, text: `${longest}x` })).toMatchObject({
    failure: { code: 'revision-too-long', actual: 128_001 },
  })
  await dsh.api.get('revision.use', { review, text: longest })
  const { revising } = await dsh.api.get('dialog', { sessionId: session.id })
  await dsh.api.get('execute', { review, route: 'in-place', revision: revising.revision.hash })
  expect(occurrences((await expectRanOnce(session)).text, longest)).toBe(1)
})
