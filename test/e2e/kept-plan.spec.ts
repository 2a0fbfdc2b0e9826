import { expect, test } from '../dsh/fixtures.ts'
import { explore, PLAN, SUMMARY } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'
import { expectRanOnce, occurrences } from '../dsh/outcome.ts'

const plan = `${PLAN}3. Leave {{x}} and {{model}} alone.\r\n`

async function start(session: Session, request: object): Promise<Session> {
  const { sessionId } = await session.dsh.api.get('execute', { review: await session.plan({ plan }), ...request })
  await expectRanOnce(session, sessionId)
  return session.sibling(sessionId)
}

/** How often the plan is in the request that follows a manual compaction. */
async function copiesAfterCompacting(executor: Session): Promise<number> {
  executor.dsh.model.queue({ sessionId: executor.id }, explore(), { text: 'Done.' })
  await executor.chat('Work a while.')
  await executor.idle()
  expect(await executor.command('/compact')).toMatchObject({ kind: 'success' })
  await executor.chat('Go on.')
  const { text, system } = executor.requests().at(-1)!
  expect(text).toContain(SUMMARY)
  return occurrences(system + text, plan)
}

for (const route of ['in-place', 'fresh']) {
  test(`${route}: the plan is there once after each manual compaction, and after a restart`, async ({ dsh, session }) => {
    const executor = await start(session, { route })
    expect(await copiesAfterCompacting(executor)).toBe(1)
    await dsh.restart('SIGKILL')
    expect(await copiesAfterCompacting(executor)).toBe(1)
  })
}

test('the plan is in every request of a run that automatic compaction interrupts', async ({ dsh, model, session }) => {
  const executor = await start(session, { route: 'fresh', model: { provider: 'acme', model: 'acme-small' } })
  model.queue({ sessionId: executor.id }, ...Array.from({ length: 10 }, () => explore(7000)))
  await executor.chat('Work for long.')
  expect(dsh.model.received({ kind: 'summary', sessionId: executor.id })).not.toEqual([])
  expect(new Set(executor.requests().map(({ text }) => occurrences(text, plan)))).toEqual(new Set([1]))
})

test('the user can release the plan from the header', async ({ app, session }) => {
  const executor = await start(session, { route: 'in-place' })
  await app.open(executor)
  const release = app.header.getByRole('button', { name: 'Release plan' })
  await release.click()
  await expect(release).toBeHidden()
  expect(await copiesAfterCompacting(executor)).toBe(0)
})

test('a new plan ends the keeping', async ({ session }) => {
  await start(session, { route: 'in-place' })
  await session.command('/plan')
  await session.command('/plan off')
  expect(await copiesAfterCompacting(session)).toBe(0)
})

test('the setting turns it off', async ({ session, settings }) => {
  await settings({ keepPlan: false })
  expect(await copiesAfterCompacting(await start(session, { route: 'in-place' }))).toBe(0)
})

test('a natively approved plan is left to DSH', async ({ session }) => {
  await session.plan({ plan })
  await session.approve()
  await session.executed()
  expect(await copiesAfterCompacting(session)).toBe(0)
})
