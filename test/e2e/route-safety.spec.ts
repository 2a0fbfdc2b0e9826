import { request } from 'node:http'
import type { Dsh } from '../dsh/dsh.ts'
import { expect, test } from '../dsh/fixtures.ts'
import { refusal } from '../dsh/choices.ts'
import { expectStillPending } from '../dsh/outcome.ts'

/** `fetch` does not let its caller set Host. The request itself always goes to the test's own DSH. */
function statusWith(dsh: Dsh, headers: Record<string, string>, payload: object): Promise<number | undefined> {
  const { origin, cookie } = dsh.api
  const method = cookie ? 'great-plan/execute' : 'execute'
  return new Promise((resolve, reject) => {
    request(`${origin}${cookie ? '/api' : '/great-plan'}/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...cookie && { cookie }, ...headers },
    }, response => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(JSON.stringify({ type: 'client-request', rpcId: 'test', method, payload }))
  })
}

test('the route is behind DSH\'s fence', async ({ dsh, session }) => {
  const payload = { review: await session.plan(), route: 'in-place' }
  expect(await statusWith(dsh, {}, {})).toBe(200)
  for (const headers of [{ origin: 'https://other.example' }, { host: 'other.example' }, { 'sec-fetch-site': 'cross-site' }]) {
    expect(await statusWith(dsh, headers, payload)).toBe(403)
  }
  await expectStillPending(session)
})

test('malformed and oversized payloads are refused, and change nothing', async ({ dsh, session }) => {
  const review = await session.plan()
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
  expect(await dsh.api.ask('execute', { review, route: 'in-place', note: 'x'.repeat(5_000_000) }))
    .toMatchObject(refusal('payload-too-large', { limit: 262_144 }))
  expect(await dsh.api.get('settings')).toEqual(before)
  await expectStillPending(session)
})

test('opening a session costs at most one request, and nothing polls', async ({ app, session }) => {
  await session.plan()
  const requests: string[] = []
  app.page.on('request', request => {
    if (request.url().includes('/great-plan/')) requests.push(request.url().split('/').at(-1)!)
  })
  await app.page.clock.install()
  await app.open(session)
  await expect(app.button('options', app.card)).toBeVisible()
  await app.page.clock.fastForward('10:00')
  await app.page.waitForTimeout(500)
  expect(requests).toEqual(['status'])
})
