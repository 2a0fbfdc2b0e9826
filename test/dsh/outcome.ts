/** What a run left on disk and sent to the model. None of it relies on what Great Plan reports, or on a test runner. */
import assert from 'node:assert/strict'
import type { ModelRequest } from './model.ts'
import { APPROVED, MARKER, startsExecution } from './script.ts'
import type { Session } from './session.ts'
import { until } from './until.ts'

export const occurrences = (text: string, part: string) => text.split(part).length - 1

/** The first of the messages that hold an approval: in a fresh session, the first message. */
export const approvalIn = (request: ModelRequest) => request.messages.find(({ text }) => text.includes(APPROVED))!

/** For each approval in the workspace's logs, the session that holds it. */
export async function approvalsOnDisk(source: Session): Promise<string[]> {
  return [source.id, ...(await source.others())].flatMap(id =>
    source
      .sibling(id)
      .log()
      .filter(
        ({ type, surfaceOp }) => (type === 'user/message' || type === 'tool/result') && surfaceOp?.op !== 'replace',
      )
      .filter(({ data }) => JSON.stringify(data).includes(APPROVED))
      .map(() => id),
  )
}

/** Waits for the plan to run in session `where`, checks that it ran nowhere else, and returns the first request. */
export async function expectRanOnce(source: Session, where = source.id): Promise<ModelRequest> {
  const first = await source.sibling(where).executed()
  await source.idle()
  assert.deepEqual(await approvalsOnDisk(source), [where])
  assert.deepEqual(source.marker(), MARKER)
  assert.deepEqual(first.planMode, false)
  return first
}

/** As `expectRanOnce`, in whichever other session of the workspace gets the plan. */
export async function expectRanFresh(source: Session): Promise<{ target: Session; first: ModelRequest }> {
  const id = await until('an approval on disk', async () => (await approvalsOnDisk(source))[0])
  assert.notEqual(id, source.id)
  return { target: source.sibling(id), first: await expectRanOnce(source, id) }
}

export async function expectNotRun(source: Session): Promise<void> {
  const sessions = [source.id, ...(await source.others())]
  assert.deepEqual(sessions.flatMap(id => source.sibling(id).requests()).filter(startsExecution), [])
  assert.deepEqual(await approvalsOnDisk(source), [])
  assert.deepEqual(source.marker(), '')
}

/** Nothing was stopped or created, and the native card can still approve. */
export async function expectStillPending(source: Session): Promise<ModelRequest> {
  await expectNotRun(source)
  assert.deepEqual(await source.others(), [])
  assert.deepEqual(await source.approve(), true)
  return expectRanOnce(source)
}

export const permissionOf = (session: Session) => ({
  sandbox: session.events('sandbox/mode').at(-1)?.data.mode,
  approval: session.events('approval/policy').at(-1)?.data.policy,
})
