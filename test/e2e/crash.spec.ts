import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, INSTRUMENTED } from '../dsh/fixtures.ts'
import { APPROVAL, longExploration, MARKER, PLAN, startsExecution } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'
import { PRO, ROUTES } from './choices.ts'
import { approvalIn, approvalsOnDisk, expectNotRun, expectRanOnce, permissionOf } from './outcome.ts'

test.use(INSTRUMENTED)
test.describe.configure({ timeout: 600_000 })

/** Waits for start-up recovery, and a little longer for anything that would start by itself. */
async function standingAfterRestart(session: Session) {
  const { dsh } = session
  await dsh.exited
  dsh.model.reset()
  await dsh.start()
  await expect.poll(async () => (await session.standing()).state).not.toBe('working')
  await sleep(200)
  expect(dsh.model.received()).toEqual([])
  return session.standing()
}

test('a kill at each write of a hand-off leaves the plan delivered once or ready to run', async ({ dsh, fault }) => {
  const saved = await dsh.savedDefaultModel()
  const seen = new Set()
  for (let count = 1; ; count++) {
    const session = await dsh.session()
    const review = await session.plan({ steps: [] })
    await session.send('Also keep the README.')
    const { shown, parts } = await dsh.api.get('preview', { review, options: { permission: 'danger-full-access' } })
    const request = { review, route: 'fresh', model: PRO, shown, options: { permission: 'danger-full-access' } }
    await expect.poll(() => JSON.stringify(session.log())).toContain('Also keep the README.')

    await fault('crashAtWrite', { count })
    const survived = await dsh.api.get('execute', request).then(() => true, error => {
      // Only a lost connection is the kill; a refusal is a fault.
      if (error instanceof TypeError) return false
      throw error
    })
    // The last round kills the host just after it has answered.
    await dsh.stop('SIGKILL')

    await test.step(`killed at write ${count}`, async () => {
      const standing = await standingAfterRestart(session)
      seen.add(standing.state)
      expect(await dsh.savedDefaultModel()).toEqual(saved)
      if (survived) expect(standing.state).toBe('executed')

      if (standing.state !== 'executed') {
        await expectNotRun(session)
        for (const blank of (await session.others()).map(id => session.sibling(id))) {
          expect(permissionOf(blank).sandbox).not.toBe('danger-full-access')
          expect(blank.events('goal/change')).toEqual([])
        }
        const { sessionId } = standing.state === 'stalled'
          ? await dsh.api.get('retry', { review })
          : await dsh.api.get('execute', request)
        const first = await expectRanOnce(session, sessionId)
        expect(first).toMatchObject({ model: PRO.model, effort: PRO.effort })
        expect(approvalIn(first).text).toBe(parts.map((part: any) => part.text).join('\n\n'))
      }

      const { sessionId } = await session.standing()
      const target = session.sibling(sessionId)
      expect((await dsh.api.get('retry', { review })).sessionId).toBe(sessionId)
      expect(await session.others()).toEqual([sessionId])
      expect(await approvalsOnDisk(session)).toEqual([sessionId])
      // The kill may have cut short the executor's own turn, which is the user's to resume.
      expect(['', MARKER]).toContain(session.marker())
      expect(permissionOf(target).sandbox).toBe('danger-full-access')
      expect(JSON.stringify(session.events('command/done'))).toContain(sessionId)
      expect(JSON.stringify(target.events('command/done'))).toContain(session.id)
      expect(target.events('goal/change').at(-1)?.data.goal).toMatchObject({ phase: 'paused', objective: PLAN.trim() })
    })
    if (survived) break
  }
  expect([...seen].toSorted()).toEqual(['executed', 'reopenable', 'stalled'])
})

for (const [name, reopened] of [['summary', false], ['in place', true]] as const) {
  test(`a kill at each write of ${reopened ? 'a reopened' : 'a pending'} plan's run (${name}) doubles nothing`, async ({ dsh, fault }) => {
    const saved = await dsh.savedDefaultModel()
    const seen = new Set()
    for (let count = 1; !seen.has('executed'); count++) {
      const session = await dsh.session()
      const request = { ...ROUTES[name], model: PRO, review: await session.plan({ steps: longExploration() }) }
      if (reopened) await session.dismiss()
      await fault('crashAtWrite', { count })
      await dsh.api.get('execute', request).catch(error => expect(error).toBeInstanceOf(TypeError))

      await test.step(`killed at write ${count}`, async () => {
        const { state } = await standingAfterRestart(session)
        seen.add(state)
        expect(await dsh.savedDefaultModel()).toEqual(saved)
        if (state === 'executed') return expect(await approvalsOnDisk(session)).toEqual([session.id])
        // The approval may have reached the disk, but then no step has followed it.
        const log = session.log()
        const approvedAt = log.find(event => JSON.stringify(event).includes(APPROVAL))?.seq ?? Infinity
        expect(log.filter(({ type, seq }) => type === 'step/start' && seq > approvedAt)).toEqual([])
        expect(session.marker()).toBe('')

        await dsh.api.get('execute', { ...request, route: 'in-place' })
        expect(await session.executed()).toMatchObject({ planMode: false, text: expect.stringContaining(PLAN) })
        expect(session.requests().filter(startsExecution)).toHaveLength(1)
        expect(session.marker()).toBe(MARKER)
      })
    }
    expect([...seen]).toEqual(['reopenable', 'executed'])
  })
}
