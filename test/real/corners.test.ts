// Once means once, and the host says what is true.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { executeCommand, readOutcome } from '../../host/client-contract.ts'
import { readCard } from '../../host/contract/cards.ts'
import { PRO, refusal, ROUTES } from '../dsh/choices.ts'
import { expectNotRun, expectRanOnce, expectStillPending, occurrences } from '../dsh/outcome.ts'
import { bash, longExploration, PLAN, submitPlan } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { cards, planned, useDsh, userTexts } from './host.ts'
import { deleteRuns } from '../dsh/storage.ts'

const dsh = useDsh()
const NOTE = 'Skip step two.'
const CHOICES = { model: PRO, preset: 'standard', compactionMode: 'instant' }
const PIXEL = {
  mediaType: 'image/png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
}
const dialogOf = session => dsh.api.get('dialog', { sessionId: session.id })

describe('after a hand-off', () => {
  test.each([false, true])(
    'the planner is told, and the same text is known to have run (dismissed first: %s)',
    async dismissed => {
      const { session, review } = await planned(dsh)
      if (dismissed) await session.dismiss()
      const { sessionId } = await dsh.api.get('execute', { review, route: 'fresh' })
      await expectRanOnce(session, sessionId)
      if (!dismissed)
        expect(JSON.stringify(session.events('tool/result').at(-1))).toMatch(/^(?!.*"isError":true).*Handed off/)

      dsh.model.queue({ sessionId: session.id }, submitPlan())
      await session.send('continue')
      await session.review()
      expect(occurrences(session.requests().at(-1).text, `handed it to another session (${sessionId})`)).toBe(1)
      expect(await dialogOf(session)).toMatchObject({
        standing: { state: 'pending' },
        ranBefore: { sessionId },
        earlierDrafts: [],
      })
      await session.dismiss()
    },
  )

  test('an explorer that finishes late does not wake the planner, which reads its report when the user returns', async () => {
    const session = await dsh.session()
    const explorer = Promise.withResolvers()
    dsh.model.on({}, request =>
      request.messages.some(({ role, text }) => role === 'user' && text.includes('EXPLORE-THIS'))
        ? explorer.promise.then(() => ({ text: 'LATE-FINDING' }))
        : undefined,
    )
    const delegate = {
      calls: [{ name: 'subagent', args: { description: 'Explore', prompt: 'EXPLORE-THIS', run_in_background: true } }],
    }
    const review = await session.plan({ steps: [delegate] })
    await session.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId).executed()
    const [requests, turns] = [session.requests().length, session.events('turn/end').length]

    explorer.resolve()
    await until('the report to reach the planner', () => session.events('turn/end').length > turns)
    expect(session.requests()).toHaveLength(requests)
    dsh.model.queue({ sessionId: session.id }, { text: 'It runs elsewhere.' })
    await session.chat('Any news?')
    expect(session.requests().at(-1).text).toContain('LATE-FINDING')
  })

  test('the executor knows its planner, and says so to /great-plan', async () => {
    const { session, review } = await planned(dsh)
    const executor = session.sibling((await dsh.api.get('execute', { review, route: 'fresh' })).sessionId)
    expect((await dsh.api.get('status', { sessionId: executor.id })).planner).toEqual({
      sessionId: session.id,
      title: 'Record the marker',
    })
    expect(readCard((await executor.command('/great-plan')).text)).toMatchObject({ kind: 'received', review })
    await executor.executed()
  })
})

test.each(['in-place', 'fresh'])(
  '%s: a first request that the provider refuses is reported as begun and failed',
  async route => {
    const { session, review } = await planned(dsh)
    dsh.model.on({ planMode: false }, { error: { status: 401, message: 'Bad key.' } })
    const { sessionId } = await dsh.api.get('execute', { review, route })
    await session.sibling(sessionId).executed()
    expect((await dialogOf(session)).runFailure).toEqual({
      code: 'executor-failed',
      detail: expect.stringContaining('Bad key.'),
      sessionId,
    })
  },
)

test('an approval is known by what DSH does, whatever words it logs', async () => {
  const { session } = await planned(dsh)
  await dsh.inside((ctx, id) => {
    const stop = ctx.on(
      'tools/post-execute',
      (call, _result, next) => {
        if (call.agent?.id !== id) return next()
        stop()
        return { kind: 'accept', content: [{ type: 'text', text: '计划已批准。' }] }
      },
      { prepend: true },
    )
  }, session.id)
  await session.approve()
  await until('the executor', () => session.requests().some(({ planMode }) => !planMode))
  await session.idle()
  expect(await session.standing()).toEqual({ state: 'executed', sessionId: session.id })
})

test('a dismissal is no approval, though the user then leaves plan mode and chats', async () => {
  const { session } = await planned(dsh)
  await session.dismiss()
  await session.command('/plan off')
  await session.chat('Hello.')
  expect((await session.standing()).state).toBe('reopenable')
})

test('a cancel that overtakes its request still cancels it, and saves no choices', async () => {
  const { session, review } = await planned(dsh, { steps: longExploration() })
  await dsh.api.get('cancel', { review, requestId: 'overtaken' })
  expect(
    await dsh.api.ask('execute', { review, ...ROUTES.instant, requestId: 'overtaken', remember: CHOICES }),
  ).toMatchObject(refusal('compaction-cancelled'))
  expect(
    await dsh.api.ask('execute', { review, route: 'fresh', options: { preset: 'gone' }, remember: CHOICES }),
  ).toMatchObject(refusal('preset-unavailable'))
  expect((await dialogOf(session)).remembered).toBeNull()
  await expectStillPending(session)
})

test('nothing is compacted for a model that is certain to be refused', async () => {
  const session = await dsh.session()
  await session.useModel('acme', 'acme-vision')
  const review = await session.plan({ images: [PIXEL], steps: longExploration() })
  const model = { provider: 'acme', model: 'acme-small' }
  expect(await dsh.api.ask('execute', { review, ...ROUTES.instant, model })).toMatchObject(
    refusal('history-has-images'),
  )
  await expectStillPending(session)
  expect(session.events('compaction/prune')).toEqual([])
})

test('what went wrong unseen is in the report for Settings', async () => {
  const { session, review } = await planned(dsh)
  await dsh.fault('fail', { path: 'sessionTitle.rename' })
  await expectRanOnce(session, (await dsh.api.get('execute', { review, route: 'fresh' })).sessionId)
  expect((await dsh.api.get('settings')).host.warnings).toContainEqual({
    at: expect.any(Number),
    message: expect.stringContaining('title-failed'),
  })
})

test('success in place is on disk: a kill the moment that it is reported loses neither the start nor the note', async () => {
  const ways = [
    [ROUTES['in place'], false],
    [ROUTES.instant, false],
    [ROUTES.summary, false],
    [ROUTES['in place'], true],
  ]
  const runs = []
  for (const [route, dismissed] of ways) {
    const run = await planned(dsh, { steps: route === ROUTES.instant ? longExploration() : [bash('seq 2000')] })
    if (dismissed) await run.session.dismiss()
    runs.push({ ...run, route })
  }
  dsh.model.hold({ planMode: false })
  // Each log is read in the tick of its answer, which is what a kill then would leave.
  await Promise.all(
    runs.map(async ({ session, review, route }) => {
      await dsh.api.get('execute', { review, ...route, note: NOTE })
      expect(occurrences(userTexts(session).join('\n'), NOTE)).toBe(1)
      expect(cards(session).filter(({ kind }) => kind === 'started')).toHaveLength(1)
    }),
  )
  await dsh.restart('SIGKILL')
  for (const { session } of runs) expect(await session.standing()).toEqual({ state: 'executed', sessionId: session.id })
})

test('no card says "started" of an approval that was stopped before its first request', async () => {
  const { session, review } = await planned(dsh)
  await dsh.inside((ctx, id) => {
    const stop = ctx.on('agent/pre-step', ({ agent }, next) => {
      if (agent.id !== id) return next()
      stop()
      agent.cancel(Object.freeze({ kind: 'user' }), { keepInbox: true })
      return next()
    })
  }, session.id)
  expect(await dsh.api.ask('execute', { review, route: 'in-place', note: NOTE })).toMatchObject(
    refusal('delivery-failed'),
  )
  await session.idle()
  expect([cards(session), (await session.standing()).state]).toEqual([[], 'reopenable'])
  await dsh.api.get('execute', { review, route: 'in-place', note: NOTE })
  expect(occurrences((await session.executed()).text, NOTE)).toBe(1)
})

test('storage that cannot be read is not empty, and a plan does not run twice even once it is thrown away', async () => {
  const { session, review } = await planned(dsh)
  await dsh.fault('crashAtStep', { step: 'delivered' })
  await Promise.allSettled([dsh.api.ask('execute', { review, route: 'fresh' }), dsh.exited])
  const file = join(dsh.home, 'storages', 'great_plan.json')
  writeFileSync(file, '{"unit": {"name": "great_plan", "version"')
  deleteRuns(dsh)
  await dsh.start()
  const [targetId] = await session.others()
  const damage = { code: 'storage-damaged', detail: file }
  expect(await dsh.api.ask('execute', { review, route: 'in-place' })).toMatchObject(
    refusal('already-handled', { sessionId: targetId }),
  )

  const other = await planned(dsh)
  expect((await dialogOf(other.session)).storage).toEqual(damage)
  expect(
    (await dsh.api.get('execute', { review: other.review, route: 'in-place', remember: CHOICES })).warnings,
  ).toEqual([{ code: 'remember-failed', detail: file }])
  await expectRanOnce(other.session)

  // Format 1 chose its targets at random, so without its receipt a dismissed plan may have run.
  const dismissed = await planned(dsh, { plan: `${PLAN}\nAgain.` })
  await dismissed.session.dismiss()
  expect(await dsh.api.ask('execute', { review: dismissed.review, route: 'in-place' })).toEqual({
    ok: false,
    failure: damage,
  })
  await expectNotRun(dismissed.session)

  await dsh.stop()
  expect(readFileSync(file)).toHaveLength(41)
  rmSync(file)
  await dsh.start()
  expect(await session.standing()).toEqual({ state: 'executed', sessionId: targetId })
})

describe('a submitted plan, and an answer after it that looks like one', () => {
  const THOUGHTS = '# Thoughts\n\nPerhaps leave the marker out.'
  const outcomeOf = async (session, review) => readOutcome((await session.command(executeCommand(review))).text)

  async function answered() {
    const { session, review } = await planned(dsh)
    await session.dismiss()
    dsh.model.queue({ sessionId: session.id }, { text: THOUGHTS })
    await session.chat('What do you think?')
    await session.command('/great-plan')
    return { session, review }
  }

  test('the user goes from one to the other and back, and the submitted one runs as it was', async () => {
    const { session, review } = await answered()
    const opened = await dialogOf(session)
    expect(opened).toMatchObject({ review, otherPlan: { title: 'Thoughts', origin: { kind: 'answer' } } })
    const answer = opened.otherPlan.review
    await dsh.api.get('choose', { review: answer })
    expect(await dialogOf(session)).toMatchObject({
      review: answer,
      plan: THOUGHTS,
      earlierDrafts: [],
      otherPlan: { review },
    })
    await dsh.api.get('choose', { review })
    expect(await dialogOf(session)).toEqual(opened)

    await dsh.api.get('choose', { review: answer })
    await dsh.api.get('execute', { review, route: 'in-place' })
    await expectRanOnce(session)
    expect(await dsh.api.ask('choose', { review: answer })).toMatchObject(refusal('plan-changed'))
  })

  test('once the answer has run, the submitted one does not', async () => {
    const { session, review } = await answered()
    const { sessionId } = await outcomeOf(session, (await dialogOf(session)).otherPlan.review)
    expect((await expectRanOnce(session, sessionId)).text).toContain(THOUGHTS)
    expect(await outcomeOf(session, review)).toMatchObject({ ok: false, code: 'plan-changed' })
  })

  test('executeCommand runs the submitted one once, though the log has recorded the answer and a file since', async () => {
    const { session, review } = await answered()
    // As earlier releases recorded an answer, unasked.
    const text = `A plan was taken from an answer.\ngreat-plan/1 ${JSON.stringify({ kind: 'offered', callId: 'offered-1', plan: THOUGHTS, writtenAt: 1 })}`
    await dsh.inside(
      (ctx, { id, text }) => {
        const { session } = ctx.get('agents').get(id)
        session.append('command/run', { commandId: 'old', name: 'great-plan-link', source: { kind: 'user' } })
        session.append('command/done', { commandId: 'old', kind: 'success', text })
      },
      { id: session.id, text },
    )
    expect(await dialogOf(session)).toMatchObject({ plan: THOUGHTS })
    writeFileSync(join(session.workspace.path, 'a.md'), '# From a file')
    await session.command('/great-plan a.md')
    const [first, second] = await Promise.all([1, 2].map(() => outcomeOf(session, review)))
    expect([first, second]).toEqual([{ ok: true, sessionId: expect.any(String) }, first])
    expect(occurrences((await expectRanOnce(session, first.sessionId)).text, PLAN)).toBe(1)
    expect(await dialogOf(session)).toMatchObject({ review, standing: { state: 'executed' } })
  })
})

test("a file's earlier versions are its drafts, which pass a note on, and another file is not", async () => {
  const session = await dsh.session()
  async function open(name) {
    writeFileSync(join(session.workspace.path, name), `# ${name}`)
    await session.command(`/great-plan ${name}`)
    return dialogOf(session)
  }
  const { review } = await open('a.md')
  expect((await open('b.md')).earlierDrafts).toEqual([])
  expect((await open('a.md')).earlierDrafts).toEqual([review])
})
