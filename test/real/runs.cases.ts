// Any run can be followed, compared with its plan, reviewed and run again.
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { PLANNER_NAME, PRO, refusal, ROUTES } from '../dsh/choices.ts'
import { eachPhase, finishPhase, phasedPlan, phaseIn, runsOf, runWith } from '../dsh/phases.ts'
import { bash, call, DONE, explorationFor, MARKER, PLAN, PLAN_TITLE, submitPlan } from '../dsh/script.ts'
import { planned, useDsh } from './host.ts'
import { storedRuns } from '../dsh/storage.ts'

const dsh = useDsh()

const todos = (...statuses) =>
  call('todo_write', { todos: statuses.map((status, index) => ({ content: `Step ${index + 1}`, status })) })
const write = (path, content) => call('write', { file_path: path, content })
const filesOf = ({ ref }) => dsh.api.get('run.files', { run: ref })

async function inRepository() {
  const session = await dsh.session()
  execFileSync('git', ['init', '--quiet'], { cwd: session.workspace.path })
  return session
}

test('before approval there is the plan, and before a plan nothing', async () => {
  const session = await dsh.session()
  expect(await dsh.api.get('runs', { sessionId: session.id })).toMatchObject({ plan: null, runs: [] })
  await session.plan()
  expect(await dsh.api.get('runs', { sessionId: session.id })).toMatchObject({
    plan: { plan: PLAN, standing: { state: 'pending' } },
    runs: [],
  })
  expect((await dsh.api.get('status', { sessionId: session.id })).run).toBeNull()
  await session.dismiss()
})

test.each([...Object.entries(ROUTES), ['the native Approve', undefined]])('%s: the run shows', async (_, route) => {
  const { session, review } = await planned(dsh, { steps: explorationFor(route) })
  const { sessionId = session.id } = route
    ? await dsh.api.get('execute', { ...route, review })
    : { approved: await session.approve() }
  const run = await runWith(session, { state: 'done' })
  expect(run).toMatchObject({
    title: PLAN_TITLE,
    route: route?.route ?? 'in-place',
    phased: false,
    phases: [{ sessionId, modelName: PLANNER_NAME, answer: DONE }],
  })
  expect(run.phases[0].endedAt).toBeGreaterThan(run.phases[0].startedAt)
  expect(await dsh.api.get('run.plan', { run: run.ref })).toEqual({ plan: PLAN })
  expect(await dsh.api.get('runs', { sessionId })).toMatchObject({ plan: null, runs: [run] })
  expect(dsh.model.received().flatMap(({ tools }) => tools)).not.toContain('finish_phase')
})

test('a watch is held until the executor moves, and then the to-dos and the question show', async () => {
  const { session, review } = await planned(dsh)
  const gate = Promise.withResolvers()
  const replies = [
    todos('completed', 'in_progress'),
    call('ask_user_question', {
      questions: [{ id: 'q', question: 'Which?', options: [{ label: 'A' }, { label: 'B' }] }],
    }),
  ]
  dsh.model.on({ planMode: false }, () => gate.promise.then(() => replies.shift()))
  const executor = session.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId)
  await dsh.model.first({ sessionId: executor.id })
  const {
    run: { cursor, state },
  } = await dsh.api.get('status', { sessionId: session.id })
  const watching = dsh.api.get('plans.watch', { after: cursor })
  expect([state, await Promise.race([watching, new Promise(resolve => setTimeout(resolve, 200, 'held'))])]).toEqual([
    'running',
    'held',
  ])
  gate.resolve()
  expect((await watching).changes[session.id]).toBeGreaterThan(cursor.at)
  expect((await runWith(session, { state: 'needs-you' })).phases[0]).toMatchObject({
    reason: 'asking',
    todos: { done: 1, total: 2, current: 'Step 2' },
  })
  await executor.answer(['A'])
  await executor.idle()
  expect((await runsOf(session))[0].phases[0]).toMatchObject({ state: 'needs-you', reason: 'todos-left' })
})

test("the three lists span the phases, and outlive a restart as a run in place's do", async () => {
  const session = await inRepository()
  const review = await session.plan({ plan: `${phasedPlan(2)}\nAlso \`greet.mjs:2\` and \`docs/\`.\n`, steps: [] })
  const replies = {
    1: [write('docs/a.md', 'one\ntwo\n'), bash('echo 1 >> marker.txt'), finishPhase(), { text: 'Over.' }],
    2: [
      call('read', { file_path: 'docs/a.md' }),
      write('docs/a.md', 'one\n2\n'),
      write('stray 文件.txt', 'x\n'),
      finishPhase(),
      { text: 'Over.' },
    ],
  }
  dsh.model.on({}, request => replies[phaseIn(request)]?.shift())
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(2), automatic: true })
  const run = await runWith(session, { state: 'done' })
  async function approvedNatively() {
    const planner = await inRepository()
    await planner.plan({ steps: [] })
    await planner.approve()
    return [planner, await runWith(planner, { state: 'done' })]
  }
  const [native, nativeRun] = await approvedNatively()
  const [older, olderRun] = await approvedNatively()

  const docs = { path: 'docs/a.md', added: 2, deleted: 0, status: 'added' }
  const marker = { path: 'marker.txt', added: 1, deleted: 0, status: 'added' }
  const expected = [
    expect.objectContaining({
      asPlanned: [docs, marker],
      unplanned: [{ path: 'stray 文件.txt', added: 1, deleted: 0, status: 'added' }],
      unchanged: ['README.md', 'greet.mjs'],
      unlisted: 0,
      fileToolsOnly: false,
    }),
    expect.objectContaining({ asPlanned: [marker] }),
  ]
  await expect.poll(() => Promise.all([run, nativeRun].map(filesOf))).toEqual(expected)
  const { cursor } = await dsh.api.get('runs', { sessionId: session.id })
  await dsh.stop()
  // Format 1 stored no runs.
  rmSync(storedRuns(older)[0].file)
  await dsh.start()
  expect(await Promise.all([run, nativeRun].map(filesOf))).toEqual(expected)
  expect([await runsOf(session), await runsOf(native)]).toEqual([[run], [nativeRun]])
  expect((await dsh.api.get('plans.watch', { after: cursor })).boot).not.toBe(cursor.boot)

  const undo = {
    failure: null,
    kept: [],
    notBroughtBack: [],
    phases: [{ undo: false, redo: null, gap: { reason: 'not-taken' }, undone: false }],
    reinstate: null,
  }
  // With no checkpoints there is nothing to commit, and a change to the tests is not seen.
  const can = { ...olderRun.can, commit: false }
  const verdict = { ...olderRun.verdict, testsUnseen: true }
  expect(await runsOf(older)).toEqual([{ ...olderRun, undo, can, verdict }])
  expect(await filesOf(olderRun)).toMatchObject({ asPlanned: [], fileToolsOnly: true })
})

test('outside a repository the lists say that shell edits are missing', async () => {
  const { session } = await planned(dsh)
  dsh.model.queue({ sessionId: session.id }, write('marker.txt', 'x\n'), { text: 'Over.' })
  await session.approve()
  expect(await filesOf(await runWith(session, { state: 'done' }))).toMatchObject({
    asPlanned: [{ path: 'marker.txt', added: 1 }],
    fileToolsOnly: true,
    gap: { reason: 'not-a-repository' },
  })
})

test('outside a repository, a write of what a file has already adds no lines', async () => {
  const { session } = await planned(dsh)
  dsh.model.queue({ sessionId: session.id }, write('marker.txt', 'x\n'), write('marker.txt', 'x\n'), { text: 'Over.' })
  await session.approve()
  const { asPlanned } = await filesOf(await runWith(session, { state: 'done' }))
  expect(asPlanned).toMatchObject([{ path: 'marker.txt', added: 1, deleted: 0 }])
})

test.each(['in-place', 'fresh'])(
  '%s: the planner gets the previewed result once, and its follow-up is an ordinary review',
  async route => {
    const { session, review } = await planned(dsh)
    dsh.model.queue({ planMode: false }, write('stray.txt', 'x\n'), { text: 'MY-REPORT """' })
    await dsh.api.get('execute', { review, route })
    const run = await runWith(session, { state: 'done' })
    const { text, digest } = await dsh.api.get('run.reviewPreview', { run: run.ref })
    expect(text).toMatch(
      /""""\nMY-REPORT """\n""""[^]*not in the plan:\n"stray.txt" \+1 -0[^]*not visible:\n"marker.txt"/,
    )
    expect(await dsh.api.ask('run.review', { run: run.ref, digest: 'other' })).toMatchObject(refusal('preview-changed'))

    const FOLLOW_UP = '# Write the marker after all\n\nAppend it.\n'
    dsh.model.queue({ sessionId: session.id }, submitPlan(FOLLOW_UP))
    await Promise.all([1, 2].map(() => dsh.api.get('run.review', { run: run.ref, digest })))
    const followUp = await session.review(FOLLOW_UP)
    const request = session.requests().at(-1)
    expect([request.planMode, request.messages.filter(message => message.text.includes(text)).length]).toEqual([
      true,
      1,
    ])
    expect(await dsh.api.get('runs', { sessionId: session.id })).toMatchObject({
      plan: { plan: FOLLOW_UP },
      runs: [{ state: 'done', phases: run.phases }],
    })
    const second = session.sibling((await dsh.api.get('execute', { review: followUp, route: 'fresh' })).sessionId)
    expect((await second.executed()).text).not.toContain('MY-REPORT')
    expect((await runsOf(session)).map(({ title }) => title)).toEqual(['Write the marker after all', PLAN_TITLE])
  },
)

describe('running again', () => {
  test.each(['in-place', 'fresh'])(
    "after %s: once for each request, with the user's words, and both runs stay",
    async route => {
      const { session, review } = await planned(dsh, { request: 'MY-WORDS' })
      const before = await dsh.api.get('execute', { review, route, note: 'MY-NOTE' })
      const slot = (await runWith(session, { state: 'done' })).can.runAgain
      const { shown } = await dsh.api.get('run.preview', { slot })
      const [a, b] = await Promise.all([1, 2].map(() => dsh.api.get('run.start', { slot, model: PRO, shown })))
      expect(b).toEqual(a)
      expect(await session.sibling(a.sessionId).executed()).toMatchObject({
        model: PRO.model,
        text: expect.stringMatching(/MY-WORDS[^]*still be in the directory[^]*MY-NOTE/),
      })
      expect(session.marker()).toBe(MARKER + MARKER)
      expect(await runsOf(session)).toMatchObject([
        { state: 'done', phases: [{ sessionId: a.sessionId }] },
        { phases: [{ sessionId: before.sessionId }], can: { runAgain: null } },
      ])
      expect(await dsh.api.ask('execute', { review, route: 'fresh', note: 'Again.' })).toMatchObject(
        refusal('already-handled', { sessionId: before.sessionId }),
      )
    },
  )
})
