/** What a run left on disk and sent to the model. None of it relies on what Great Plan reports. */
import { expect } from '@playwright/test'
import type { ModelRequest } from '../dsh/model.ts'
import { APPROVAL, MARKER, startsExecution } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'

export const occurrences = (text: string, part: string) => text.split(part).length - 1

/** The first of the messages that hold an approval: in a fresh session, the first message. */
export const approvalIn = (request: ModelRequest) => request.messages.find(({ text }) => text.includes(APPROVAL))!

/** For each approval in the workspace's logs, the session that holds it. */
export async function approvalsOnDisk(source: Session): Promise<string[]> {
  return [source.id, ...await source.others()].flatMap(id => source.sibling(id).log()
    .filter(({ type, surfaceOp }) => (type === 'user/message' || type === 'tool/result') && surfaceOp?.op !== 'replace')
    .filter(({ data }) => JSON.stringify(data).includes(APPROVAL))
    .map(() => id))
}

/** Waits for the plan to run in session `where`, checks that it ran nowhere else, and returns the first request. */
export async function expectRanOnce(source: Session, where = source.id): Promise<ModelRequest> {
  const first = await source.sibling(where).executed()
  await source.idle()
  expect(await approvalsOnDisk(source)).toEqual([where])
  expect(source.marker()).toBe(MARKER)
  expect(first.planMode).toBe(false)
  return first
}

/** As `expectRanOnce`, in whichever other session of the workspace gets the plan. */
export async function expectRanFresh(source: Session): Promise<{ target: Session, first: ModelRequest }> {
  await expect.poll(() => approvalsOnDisk(source)).not.toEqual([])
  const [id] = await approvalsOnDisk(source)
  expect(id).not.toBe(source.id)
  return { target: source.sibling(id!), first: await expectRanOnce(source, id) }
}

export async function expectNotRun(source: Session): Promise<void> {
  const sessions = [source.id, ...await source.others()]
  expect(sessions.flatMap(id => source.sibling(id).requests()).filter(startsExecution)).toEqual([])
  expect(await approvalsOnDisk(source)).toEqual([])
  expect(source.marker()).toBe('')
}

/** Nothing was stopped or created, and the native card can still approve. */
export async function expectStillPending(source: Session): Promise<ModelRequest> {
  await expectNotRun(source)
  expect(await source.others()).toEqual([])
  expect(await source.approve()).toBe(true)
  return expectRanOnce(source)
}

export const permissionOf = (session: Session) => ({
  sandbox: session.events('sandbox/mode').at(-1)?.data.mode,
  approval: session.events('approval/policy').at(-1)?.data.policy,
})
