/** The endpoints and /great-plan-execute, as other programs call them. */
import { request } from 'node:http'
import { describe, expect, test } from 'vitest'
import { executeCommand, hashPlan, readOutcome } from '../../host/client-contract.ts'
import { refusal } from '../dsh/choices.ts'
import { expectRanOnce, expectStillPending } from '../dsh/outcome.ts'
import { MARKER, PLAN } from '../dsh/script.ts'
import { planned, siblings, useDsh } from './host.ts'

const dsh = useDsh()

/** `fetch` does not let its caller set Host. The request itself always goes to the test's own DSH. */
function statusWith(headers: Record<string, string>, payload: object): Promise<number | undefined> {
  const { origin, cookie } = dsh.api
  const method = cookie ? 'great-plan/execute' : 'execute'
  return new Promise((resolve, reject) => {
    request(
      `${origin}${cookie ? '/api' : '/great-plan'}/${method}`,
      {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(cookie && { cookie }), ...headers },
      },
      response => resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end(JSON.stringify({ type: 'client-request', rpcId: 'test', method, payload }))
  })
}

test("the endpoints are behind DSH's fence", async () => {
  const session = await dsh.session()
  const payload = { review: await session.plan(), route: 'in-place' }
  expect(await statusWith({}, {})).toBe(200)
  for (const headers of [
    { origin: 'https://other.example' },
    { host: 'other.example' },
    { 'sec-fetch-site': 'cross-site' },
  ]) {
    expect(await statusWith(headers, payload)).toBe(403)
  }
  await expectStillPending(session)
})

test('malformed and oversized payloads are refused, and change nothing', async () => {
  const { session, review } = await planned(dsh)
  const before = await dsh.api.get('settings')
  const malformed = [
    ['execute', null],
    ['execute', { review }],
    ['execute', { review, route: 'elsewhere' }],
    ['execute', { review: { ...review, planHash: 'abc' }, route: 'in-place' }],
    ['execute', { review, route: 'compact' }],
    ['execute', { review, route: 'in-place', note: 7 }],
    ['execute', { review, route: 'fresh', shown: { digest: 'x', at: 1e300 } }],
    ['status', { sessionId: '' }],
    ['settings.update', { oneClick: 'yes' }],
    ['settings.update', { oneClick: true, unknown: true }],
  ] as const
  for (const [endpoint, payload] of malformed) {
    expect(await dsh.api.ask(endpoint, payload), JSON.stringify(payload)).toMatchObject(refusal('bad-request'))
  }
  expect(await dsh.api.ask('execute', { review, route: 'in-place', note: 'x'.repeat(5_000_000) })).toMatchObject(
    refusal('payload-too-large', { limit: 1_048_576 }),
  )
  expect(await dsh.api.get('settings')).toEqual(before)
  await expectStillPending(session)
})

test('an endpoint that does not exist is refused, whatever its name', async () => {
  const answer = await dsh.api.ask('constructor').then(
    ({ failure }) => failure.code,
    error => error.message,
  )
  expect(answer).toMatch(/^bad-request$|HTTP 404/)
})

test("what is not a request in DSH's envelope is refused", async () => {
  const status = async (type: string, body: string) =>
    (
      await fetch(`${dsh.api.origin}/api/great-plan/settings`, {
        method: 'POST',
        body,
        headers: { 'content-type': type, 'cookie': dsh.api.cookie! },
      })
    ).status
  const valid = JSON.stringify({ type: 'client-request', rpcId: '1', method: 'great-plan/settings', payload: {} })
  expect(
    await Promise.all([
      status('Application/JSON; charset=utf-8', valid),
      status('text/plain', valid),
      status('application/json', '{'),
      status('application/json', '{"payload":{}}'),
    ]),
  ).toEqual([200, 415, 400, 400])
})

describe('/great-plan-execute', () => {
  test('runs the review that client-contract names, once', async () => {
    const { session, review } = await planned(dsh)
    const line = executeCommand({ ...review, planHash: await hashPlan(PLAN) }, 'zh')
    const [outcome, twin] = (await Promise.all([session.command(line), session.command(line)])).map(({ text }) =>
      readOutcome(text),
    )
    expect(twin).toEqual(outcome)
    expect(outcome).toEqual({ ok: true, sessionId: (await siblings(session))[0].id })
    expect((await session.sibling(outcome.sessionId).executed()).text).toContain('你要执行一份')

    const sloppy = `/great-plan-execute \t${session.id}\u3000 ${review.callId} ${review.planHash.toUpperCase()} ZH\r\n`
    expect(readOutcome((await session.command(sloppy)).text)).toEqual(outcome)
    expect(session.marker()).toBe(MARKER)
  })

  test('approves nothing unnamed, misnamed or from another session', async () => {
    const { session, review } = await planned(dsh)
    const other = await planned(dsh)
    const codeOf = async line => readOutcome((await session.command(line)).text).code
    expect(await codeOf('/great-plan-execute')).toBe('command-usage')
    expect(await codeOf('/great-plan-execute please %zz')).toBe('command-usage')
    expect(await codeOf(executeCommand(other.review))).toBe('plan-changed')
    expect(await codeOf(executeCommand({ ...review, planHash: await hashPlan(`${PLAN} `) }))).toBe('plan-changed')
    expect([await session.standing(), await other.session.standing()]).toEqual([
      { state: 'pending' },
      { state: 'pending' },
    ])
  })

  test('says where a natively approved plan runs', async () => {
    const { session, review } = await planned(dsh)
    await session.approve()
    expect(readOutcome((await session.command(executeCommand(review))).text)).toMatchObject({
      code: 'already-handled',
      sessionId: session.id,
    })
    await expectRanOnce(session)
  })
})
