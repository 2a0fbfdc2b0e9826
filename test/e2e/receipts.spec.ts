import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Dsh } from '../dsh/dsh.ts'
import { expect, INSTRUMENTED, test } from '../dsh/fixtures.ts'
import { refusal } from './choices.ts'
import { expectNotRun, expectRanFresh, expectRanOnce } from './outcome.ts'

test.use(INSTRUMENTED)

const storagePath = (dsh: Dsh) => join(dsh.home, globSync('storages/great_plan*.json', { cwd: dsh.home })[0]!)
const readStorage = (dsh: Dsh) => JSON.parse(readFileSync(storagePath(dsh), 'utf8'))
const receiptOf = (storage: any, sessionId: string) =>
  Object.values<any>(storage.tables.receipts).find(receipt => receipt.review.sessionId === sessionId)

async function restartWith(dsh: Dsh, edit: (storage: any) => void): Promise<void> {
  await dsh.stop()
  const storage = readStorage(dsh)
  edit(storage)
  writeFileSync(storagePath(dsh), JSON.stringify(storage))
  await dsh.start()
}

test('an old receipt is evicted and the link card takes over; an unfinished one stays', async ({ dsh, fault, session }) => {
  const review = await session.plan()
  const { sessionId } = await dsh.api.get('execute', { review, route: 'fresh' })
  await expectRanOnce(session, sessionId)
  const stalled = await dsh.session()
  const stalledReview = await stalled.plan()
  await fault('fail', { path: 'apiProxy.sessions.create' })
  expect(await dsh.api.ask('execute', { review: stalledReview, route: 'fresh' })).toMatchObject(refusal('create-failed'))

  await restartWith(dsh, storage => { receiptOf(storage, session.id).doneAt -= 31 * 86_400_000 })
  await expect.poll(() => receiptOf(readStorage(dsh), session.id)).toBeUndefined()
  expect(await dsh.api.ask('execute', { review, route: 'in-place' })).toMatchObject(refusal('already-handled', { sessionId }))
  await dsh.api.get('retry', { review: stalledReview })
  await expectRanFresh(stalled)
})

test('a receipt from a later release blocks its own plan only, and is kept', async ({ dsh, fault, session }) => {
  const review = await session.plan()
  await fault('fail', { path: 'apiProxy.sessions.create' })
  await dsh.api.ask('execute', { review, route: 'fresh' })
  await restartWith(dsh, storage => { receiptOf(storage, session.id).version = 2 })
  expect(await dsh.api.ask('execute', { review, route: 'in-place' })).toMatchObject(refusal('receipt-unreadable'))
  await expectNotRun(session)

  const other = await dsh.session()
  await dsh.api.get('execute', { review: await other.plan(), route: 'fresh' })
  await expectRanFresh(other)
  expect(receiptOf(readStorage(dsh), session.id).version).toBe(2)
})
