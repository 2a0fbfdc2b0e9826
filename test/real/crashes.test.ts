import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { CREATE, PRO, refusal, ROUTES } from '../dsh/choices.ts'
import { approvalIn, approvalsOnDisk, expectNotRun, expectRanFresh, expectRanOnce } from '../dsh/outcome.ts'
import { APPROVAL, longExploration, MARKER, PLAN, startsExecution } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import { cards, planned, sandboxOf, siblings, useDsh, userTexts } from './host.ts'
import { editRuns, storedRuns } from '../dsh/storage.ts'

const dsh = useDsh()

const LOOP = { timeout: 600_000 }

/** Resolves with whether DSH lived to answer. Only a lost connection is the kill; a refusal is a fault. */
const survives = request =>
  dsh.api.get('execute', request).then(
    () => true,
    error => {
      if (error instanceof TypeError) return false
      throw error
    },
  )

/** Waits for start-up recovery, and a little longer for anything that would start by itself. */
async function standingAfterRestart(session, savedDefault) {
  await dsh.exited
  dsh.model.reset()
  await dsh.start()
  await until('recovery', async () => (await session.standing()).state !== 'working')
  await sleep(100)
  expect(dsh.model.received()).toEqual([])
  expect(await dsh.savedDefaultModel()).toEqual(savedDefault)
  return session.standing()
}

/**
 * Kills a hand-off by this fault, or else just after its reply, and sees it through. Resolves with how the restart
 * found it.
 */
async function killHandOff(fault, where) {
  const saved = await dsh.savedDefaultModel()
  const { session, review } = await planned(dsh, { steps: [] })
  await session.send('QUEUED-WORDS')
  const options = { permission: 'danger-full-access' }
  const { shown, parts } = await dsh.api.get('preview', { review, options })
  const request = { review, route: 'fresh', model: PRO, shown, options }
  await until('the queue to reach the disk', () => JSON.stringify(session.log()).includes('QUEUED-WORDS'))

  await dsh.fault(fault, where)
  const survived = await survives(request)
  await dsh.stop('SIGKILL')
  const found = await standingAfterRestart(session, saved)
  if (survived) expect(found.state).toBe('executed')

  if (found.state === 'stalled') {
    expect(found.failure).toEqual({ code: 'interrupted', retryable: true })
    await until('the card that says so', () => cards(session).some(({ kind }) => kind === 'stalled'))
  }
  if (found.state !== 'executed') {
    await expectNotRun(session)
    for (const blank of await siblings(session)) {
      expect([sandboxOf(blank) === options.permission, blank.events('goal/change')]).toEqual([false, []])
    }
    const { sessionId } =
      found.state === 'stalled' ? await dsh.api.get('retry', { review }) : await dsh.api.get('execute', request)
    const first = await expectRanOnce(session, sessionId)
    expect(first).toMatchObject({ model: PRO.model, effort: PRO.effort })
    expect(approvalIn(first).text).toBe(parts.map(part => part.text).join('\n\n'))
  }
  await expectHandedOver(session, request)
  return { survived, state: found.state }
}

async function expectHandedOver(session, request) {
  const { sessionId } = await session.standing()
  const target = session.sibling(sessionId)
  expect((await dsh.api.get('retry', { review: request.review })).sessionId).toBe(sessionId)
  expect((await dsh.api.get('execute', request)).sessionId).toBe(sessionId)
  expect(await approvalsOnDisk(session)).toEqual([sessionId])
  expect(await session.others()).toEqual([sessionId])
  // The kill may have cut short the executor's own turn, which is the user's to resume.
  expect(['', MARKER]).toContain(session.marker())
  expect(userTexts(target)[0]).toContain('QUEUED-WORDS')
  expect(sandboxOf(target)).toBe('danger-full-access')
  const operations = target.events('goal/change').map(({ data }) => data.operation)
  expect(operations.join()).toMatch(/^create,pause(,complete)?$/)
  expect(cards(session).filter(card => card.kind === 'started')).toMatchObject([{ sessionId }])
  expect(cards(target).filter(card => card.kind !== 'undelivered')).toMatchObject([
    { kind: 'received', review: { sessionId: session.id } },
  ])

  dsh.model.queue({ sessionId: session.id }, { text: 'Hello.' })
  await session.chat('Still there?')
  expect(userTexts(session)).toEqual(['Plan the marker.', 'Still there?'])
}

test('a kill at each write of a hand-off leaves the plan delivered once or ready to run', LOOP, async () => {
  const seen = new Set()
  for (let count = 1, survived = false; !survived; count++) {
    const round = await killHandOff('crashAtWrite', { count })
    seen.add(round.state)
    survived = round.survived
  }
  expect([...seen].toSorted()).toEqual(['executed', 'reopenable', 'stalled'])
})

// DSH writes in batches, so the disk is seldom left in these states by itself.
test.each(['permission set', 'message queued', 'message taken'])(
  'a kill at "%s" leaves the plan retryable',
  async step => {
    expect(await killHandOff('crashAtStep', { step })).toEqual({ survived: false, state: 'stalled' })
  },
)

test.each([
  ['summary', 'pending'],
  ['in place', 'reopened'],
])("%s: a kill at each write of a %s plan's run doubles nothing", LOOP, async (name, kind) => {
  const saved = await dsh.savedDefaultModel()
  const seen = new Set()
  for (let count = 1; !seen.has('executed'); count++) {
    const { session, review } = await planned(dsh)
    const request = { ...ROUTES[name], model: PRO, review }
    if (kind === 'reopened') await session.dismiss()
    await dsh.fault('crashAtWrite', { count })
    await survives(request)

    const { state } = await standingAfterRestart(session, saved)
    seen.add(state)
    if (state === 'executed') {
      expect(await approvalsOnDisk(session)).toEqual([session.id])
      continue
    }
    // The approval may have reached the disk, but then no step has followed it.
    const log = session.log()
    const approvedAt = log.find(event => JSON.stringify(event).includes(APPROVAL))?.seq ?? Infinity
    expect(log.filter(({ type, seq }) => type === 'step/start' && seq > approvedAt)).toEqual([])
    expect(session.marker()).toBe('')

    await dsh.api.get('execute', { ...request, route: 'in-place' })
    expect(await session.executed()).toMatchObject({ planMode: false, text: expect.stringContaining(PLAN) })
    expect(session.requests().filter(startsExecution)).toHaveLength(1)
    expect(session.marker()).toBe(MARKER)
  }
  expect([...seen]).toEqual(['reopenable', 'executed'])
})

test('a review that a crash interrupted runs once on each route, and its log loads again', async () => {
  const plans = await Promise.all(
    Object.values(ROUTES).map(async route => ({ route, ...(await planned(dsh, { steps: longExploration() })) })),
  )
  await dsh.restart('SIGKILL')
  const executors = []
  for (const { route, session, review } of plans) {
    expect(await session.standing()).toEqual({ state: 'reopenable', turnRunning: false })
    const { sessionId } = await dsh.api.get('execute', { ...route, review, model: PRO })
    expect((await expectRanOnce(session, sessionId)).model).toBe(PRO.model)
    executors.push(sessionId)
  }
  await dsh.restart('SIGKILL')
  expect(await Promise.all(plans.map(({ session }) => session.standing()))).toEqual(
    executors.map(sessionId => ({ state: 'executed', sessionId })),
  )
})

test('at start-up an abandoned run gives way to its link card, a stalled one stays, and one from a later release blocks only its plan', async () => {
  const [old, unfinished, later] = [await planned(dsh), await planned(dsh), await planned(dsh)]
  dsh.model.queue({ planMode: false }, { text: 'Which marker?' })
  const { sessionId } = await dsh.api.get('execute', { review: old.review, route: 'fresh' })
  await old.session.sibling(sessionId).executed()
  await dsh.fault('fail', CREATE)
  for (const { review } of [unfinished, later]) {
    expect(await dsh.api.ask('execute', { review, route: 'fresh' })).toMatchObject(refusal('create-failed'))
  }
  await dsh.stop()
  editRuns(old.session, record => (record.savedAt -= 91 * 86_400_000))
  editRuns(later.session, record => (record.version = 99))
  await dsh.start()

  await until('the old run to go', () => storedRuns(old.session).length === 0)
  expect(await dsh.api.ask('execute', { review: old.review, route: 'in-place' })).toMatchObject(
    refusal('already-handled', { sessionId }),
  )
  expect(await dsh.api.ask('execute', { review: later.review, route: 'in-place' })).toMatchObject(
    refusal('receipt-unreadable'),
  )
  await expectNotRun(later.session)
  await dsh.api.get('retry', { review: unfinished.review })
  await expectRanFresh(unfinished.session)
  expect(storedRuns(later.session)).toMatchObject([{ record: { version: 99 } }])
})
