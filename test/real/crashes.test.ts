import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { MARKER } from '../dsh/script.ts'
import { until } from '../dsh/until.ts'
import {
  arm, cards, deliveries, FAULTS, planned, PRO, sandboxOf, siblings, standing, storageFile, storedReceipts, useDsh, userTexts,
} from './host.ts'

const dsh = useDsh({ plugins: [FAULTS] })

const wide = review => ({ review, route: 'fresh', model: PRO, options: { permission: 'danger-full-access' } })
const receiptOf = session => Object.values<any>(storedReceipts(dsh)).find(({ review }) => review.sessionId === session.id)
const settingsFile = () => readFileSync(join(dsh.home, 'settings.yaml'), 'utf8')

async function crashAt(step) {
  const { session, review } = await planned(dsh)
  await session.send('QUEUED-WORDS')
  const settings = settingsFile()
  await arm(dsh, { step, action: 'kill' })
  await expect(dsh.api.ask('execute', wide(review))).rejects.toThrow('fetch failed')
  await dsh.exited
  dsh.model.reset()
  await dsh.start()
  await until('recovery', () => receiptOf(session).state !== 'starting')
  await until('recovery to end', async () => (await standing(session)).state !== 'working')
  expect(settingsFile()).toBe(settings)
  expect(dsh.model.requests).toEqual([])
  return { session, review }
}

async function expectHandedOver(session, targetId) {
  const target = session.sibling(targetId)
  expect(await deliveries(session)).toEqual([targetId])
  expect(await standing(session)).toEqual({ state: 'executed', sessionId: targetId })
  expect(userTexts(target)[0]).toContain('QUEUED-WORDS')
  expect(sandboxOf(target)).toBe('danger-full-access')
  expect(target.events('goal/change').map(event => event.data.operation)).toEqual(['create', 'pause'])
  expect(cards(session).filter(card => card.kind === 'started')).toMatchObject([{ sessionId: targetId }])
  expect(cards(target)).toMatchObject([{ kind: 'received', review: { sessionId: session.id } }])

  dsh.model.queue({ sessionId: session.id }, { text: 'Hello.' })
  await session.chat('Still there?')
  expect(userTexts(session)).toEqual(['Plan the marker.', 'Still there?'])
}

describe('a kill before delivery', () => {
  test.each([
    'receipt starting', 'claimed', 'stopped', 'created', 'permission set', 'message queued', 'message taken',
  ])('at "%s" leaves the plan retryable, in the same target', async (step) => {
    const { session, review } = await crashAt(step)
    expect(await standing(session)).toEqual({ state: 'stalled', failure: { code: 'interrupted', retryable: true } })
    expect(cards(session)).toMatchObject([{ kind: 'stalled', review }])
    expect(await deliveries(session)).toEqual([])
    for (const blank of await siblings(session)) {
      expect([sandboxOf(blank), blank.events('goal/change')]).toEqual(['workspace-write', []])
    }

    const { targetId } = receiptOf(session)
    expect(await dsh.api.get('retry', { review })).toEqual({ route: 'fresh', sessionId: targetId, warnings: [] })
    expect(await session.sibling(targetId).executed()).toMatchObject({ model: PRO.model, effort: PRO.effort, planMode: false })
    expect(session.marker()).toBe(MARKER)
    await expectHandedOver(session, targetId)
  })
})

describe('a kill after delivery', () => {
  test.each(['delivered', 'target linked', 'source linked', 'receipt done'])('at "%s" never sends again', async (step) => {
    const { session, review } = await crashAt(step)
    const { targetId, state } = receiptOf(session)
    expect(state).toBe('done')
    expect((await dsh.api.get('retry', { review })).sessionId).toBe(targetId)
    expect((await dsh.api.get('execute', wide(review))).sessionId).toBe(targetId)
    expect(dsh.model.requests).toEqual([])
    await expectHandedOver(session, targetId)
  })
})

describe('stored records', () => {
  async function restartWith(edit) {
    await dsh.stop()
    const stored = JSON.parse(readFileSync(storageFile(dsh), 'utf8'))
    edit(stored.tables)
    writeFileSync(storageFile(dsh), JSON.stringify(stored))
    await dsh.start()
  }

  test('the link card proves an execution once its receipt has aged out', async () => {
    const { session, review } = await planned(dsh)
    const { sessionId } = await dsh.api.get('execute', { review, route: 'fresh' })
    await session.sibling(sessionId).executed()
    await restartWith(({ receipts }) => {
      for (const receipt of Object.values<any>(receipts)) receipt.doneAt -= 31 * 86_400_000
    })
    await until('the receipt to go', () => receiptOf(session) === undefined)
    expect((await dsh.api.ask('execute', { review, route: 'in-place' })).failure).toEqual({ code: 'already-handled', sessionId })
    expect(session.marker()).toBe(MARKER)
  })

  test('a receipt from a later release blocks its plan, and is left as it is', async () => {
    const { session, review } = await planned(dsh)
    await arm(dsh, { step: 'stopped' })
    await dsh.api.ask('execute', { review, route: 'fresh' })
    await restartWith(({ receipts }) => {
      Object.values<any>(receipts).find(receipt => receipt.review.sessionId === session.id).version = 2
    })
    expect((await dsh.api.ask('execute', { review, route: 'in-place' })).failure).toEqual({ code: 'receipt-unreadable' })
    await dsh.api.get('settings.update', { oneClick: true })
    expect(receiptOf(session).version).toBe(2)
  })
})
