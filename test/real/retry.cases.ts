import { renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { refusal, SEND } from '../dsh/choices.ts'
import { approvalsOnDisk, expectRanFresh, expectRanOnce, expectStillPending } from '../dsh/outcome.ts'
import { MARKER } from '../dsh/script.ts'
import { cards, planned, sandboxOf, siblings, useDsh, userTexts } from './host.ts'

const dsh = useDsh()

async function failAt(step, extra = {}) {
  const { session, review } = await planned(dsh)
  await dsh.fault('failAtStep', { step, ...extra })
  const request = { review, route: 'fresh', note: 'THE-NOTE', options: { permission: 'danger-full-access' } }
  return { session, review, request, failure: (await dsh.api.ask('execute', request)).failure }
}

test.each([
  ['stopped', 'create-failed'],
  ['created', 'create-failed'],
  ['permission set', 'delivery-failed'],
  ['message taken', 'delivery-failed'],
])('a failure at "%s" is reported as %s, and Retry sends the approved message', async (step, code) => {
  const { session, review, failure } = await failAt(step)
  expect(failure).toMatchObject({ code, retryable: true })
  expect(await session.standing()).toMatchObject({ state: 'stalled', failure: { code } })
  expect(cards(session)).toMatchObject([{ kind: 'stalled' }])
  const blanks = await siblings(session)
  expect(blanks.map(blank => [sandboxOf(blank), blank.events('goal/change')])).toEqual(
    step === 'stopped' ? [] : [['workspace-write', []]],
  )

  await dsh.api.get('settings.update', { unlimitedBudget: false })
  const [one, two] = await Promise.all([dsh.api.get('retry', { review }), dsh.api.get('retry', { review })])
  expect(two).toEqual(one)
  expect((await siblings(session)).map(({ id }) => id)).toEqual([blanks[0]?.id ?? one.sessionId])
  const { text } = await expectRanOnce(session, one.sessionId)
  expect(text).toContain('THE-NOTE')
  expect(text).toContain('token budget is unlimited')
  expect(sandboxOf(session.sibling(one.sessionId))).toBe('danger-full-access')
})

test('another route is refused while a hand-off is unfinished, and the same request retries it', async () => {
  const { session, review, request } = await failAt('created')
  expect((await dsh.api.ask('execute', { review, route: 'in-place' })).failure).toEqual({
    code: 'handoff-unfinished',
    retryable: true,
  })
  await expectRanOnce(session, (await dsh.api.get('execute', request)).sessionId)
})

test('Retry is refused after new instructions, cancels nothing, and the plan can be reopened with them', async () => {
  const { session, review } = await failAt('created')
  dsh.model.queue({ sessionId: session.id }, { text: 'Noted.' })
  const work = dsh.model.hold({ sessionId: session.id })
  await session.send('NEW-WORDS')
  const request = await work.reached
  expect((await dsh.api.ask('retry', { review })).failure).toEqual({ code: 'new-instructions' })
  expect((await dsh.api.ask('execute', { review, route: 'fresh' })).failure).toEqual({ code: 'turn-running' })
  expect(request.aborted).toBe(false)
  work.release()
  await session.idle()

  const { sessionId } = await dsh.api.get('execute', { review, route: 'fresh' })
  expect((await expectRanOnce(session, sessionId)).text).toContain('NEW-WORDS')
})

test('Retry leaves later work in the source running', async () => {
  const { session, review } = await failAt('created')
  const work = dsh.model.hold({ sessionId: session.id })
  await session.command('/goal keep looking around')
  const request = await work.reached
  await session.sibling((await dsh.api.get('retry', { review })).sessionId).executed()
  expect([session.marker(), request.aborted]).toEqual([MARKER, false])
  await session.command('/goal clear')
  await session.call('cancel')
})

test('Retry makes another target if the user has taken the blank one over', async () => {
  const { session, review } = await failAt('permission set')
  const [taken] = await siblings(session)
  await taken.chat('Something else entirely.')
  const { sessionId } = await dsh.api.get('retry', { review })
  await expectRanOnce(session, sessionId)
  expect(sessionId).not.toBe(taken.id)
  expect([userTexts(taken), sandboxOf(taken), taken.events('goal/change')]).toEqual([
    ['Something else entirely.'],
    'workspace-write',
    [],
  ])
})

test('Retry does not recreate a directory that has vanished', async () => {
  const { session, review } = await failAt('stopped')
  renameSync(session.workspace.path, `${session.workspace.path}-moved`)
  expect((await dsh.api.ask('retry', { review })).failure).toMatchObject({ code: 'directory-missing', retryable: true })
  renameSync(`${session.workspace.path}-moved`, session.workspace.path)
  await expectRanOnce(session, (await dsh.api.get('retry', { review })).sessionId)
})

test('an uncertain delivery links to the target and is not sent again', async () => {
  const { session, review, failure } = await failAt('flushing', { always: true })
  const { sessionId } = failure
  expect(failure).toMatchObject({ code: 'delivery-uncertain', sessionId: expect.stringMatching(/^session-/) })
  expect(await session.standing()).toEqual({ state: 'uncertain', sessionId })
  expect((await dsh.api.ask('retry', { review })).failure.code).toBe('delivery-uncertain')
  expect((await dsh.api.ask('execute', { review, route: 'in-place' })).failure.code).toBe('delivery-uncertain')

  await dsh.fault('clear')
  expect((await dsh.api.get('retry', { review })).sessionId).toBe(sessionId)
  expect(await approvalsOnDisk(session)).toEqual([sessionId])
})

test('nothing is created while the planning turn will not stop', async () => {
  const { session, review } = await planned(dsh)
  // A dismissal ends the turn by itself, unless a message is waiting for its next step.
  await session.call('prompt', { mode: 'steer', content: [{ type: 'text', text: 'Steered.' }] })
  const turn = dsh.model.hold({ sessionId: session.id })
  await dsh.fault('ignore', { path: 'agent.cancel' })
  expect((await dsh.api.ask('execute', { review, route: 'fresh' })).failure).toEqual({
    code: 'stop-failed',
    retryable: true,
  })
  expect(await siblings(session)).toEqual([])
  expect(await session.standing()).toMatchObject({ state: 'stalled' })
  await dsh.fault('clear')
  const { sessionId } = await dsh.api.get('retry', { review })
  turn.release()
  await expectRanOnce(session, sessionId)
})

test('/great-plan-execute with no arguments retries', async () => {
  const { session } = await failAt('created')
  expect((await session.command('/great-plan-execute  ')).kind).toBe('success')
  await expectRanOnce(session, (await session.standing()).sessionId)
})

test('a send that reports failure but took effect is not sent again', async () => {
  const { session, review } = await planned(dsh)
  await dsh.fault('fail', { ...SEND, afterwards: true })
  await dsh.api.ask('execute', { review, route: 'fresh' })
  await dsh.fault('clear')
  const { target } = await expectRanFresh(session)
  expect((await dsh.api.get('retry', { review })).sessionId).toBe(target.id)
  await expectRanOnce(session, target.id)
})

test('if the receipt cannot be written, the review stays pending', async () => {
  const { session, review } = await planned(dsh)
  await dsh.fault('failWrites')
  expect(await dsh.api.ask('execute', { review, route: 'fresh' })).toMatchObject(refusal('storage-failed'))
  await dsh.fault('clear')
  await expectStillPending(session)
})

test('a goal that cannot be stored is reported, and the plan runs all the same', async () => {
  const { session, review } = await planned(dsh)
  await dsh.fault('fail', { path: 'goals.create' })
  expect((await dsh.api.get('execute', { review, route: 'fresh' })).warnings).toMatchObject([{ code: 'goal-failed' }])
  await expectRanFresh(session)
})
