import { Context } from '@deepseek-ai/cordis'
import { expect, test, vi } from 'vitest'
import { OLDEST_DSH } from '../../host/contract.ts'
import { connect } from '../../host/dsh/connect.ts'
import manifest from '../../package.json'
import { memoryTable } from './simulated-host.ts'

/** Loads a plugin on a host that has all that it needs but its storage. */
async function withoutStorage(start) {
  const root = new Context()
  let ask
  root.provide('connection', {
    fetch: {
      register: route => {
        ask = route.fetch
      },
    },
  })
  root.provide('sessionController', { resolveAgent() {}, create() {} })
  root.provide('agents', { get() {}, list: () => [] })
  root.provide('sessions', { flush() {} })
  await root.plugin(ctx =>
    connect(ctx, { endpoints: ['any'], start, withoutHost: missing => async () => ({ missing }) }),
  )
  await vi.waitUntil(() => ask)
  const close = vi.fn(async () => {})
  return {
    close,
    async answer() {
      const body = JSON.stringify({ type: 'client-request', rpcId: '1' })
      const headers = { 'content-type': 'application/json' }
      const response = await ask(new Request('http://localhost/api/great-plan/any', { method: 'POST', headers, body }))
      return (await response.json()).result.value
    },
    provideStorage: () => root.provide('storageDomain', { open: async () => ({ table: () => memoryTable(), close }) }),
  }
}

test('a service that arrives late is named until then, and starts the plugin', async () => {
  const host = await withoutStorage(() => ({ handle: async () => ({ started: true }), stop: async () => {} }))
  expect(await host.answer()).toEqual({ missing: 'storageDomain.open' })
  host.provideStorage()
  await expect.poll(host.answer, { timeout: 10_000 }).toEqual({ started: true })
})

test('a plugin that throws at start gives its reason, and lets the storage go', async () => {
  const host = await withoutStorage(() => {
    throw new Error('No such method.')
  })
  host.provideStorage()
  await expect.poll(host.answer, { timeout: 10_000 }).toEqual({ missing: 'No such method.' })
  expect(host.close).toHaveBeenCalled()
})

test('an older DSH is told in the terminal which release is needed, and nothing starts', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  const [root, start, handle] = [new Context(), vi.fn(), vi.fn()]
  root.provide('connection', { rpc: { handle } })
  await root.plugin(ctx => connect(ctx, { endpoints: ['any'], start, withoutHost: vi.fn() }))
  await expect
    .poll(() => warn.mock.calls, { timeout: 10_000 })
    .toEqual([[expect.stringMatching(/needs DSH 0.2.1-rc.2 or newer.*\n.*需要 DSH 0.2.1-rc.2/)]])
  expect([...start.mock.calls, ...handle.mock.calls]).toEqual([])
  warn.mockRestore()
})

test('the manifest asks for the release that the messages name', () => {
  const ranges = new Set([manifest.engines.dsh, ...Object.values(manifest.peerDependencies)])
  expect([...ranges]).toEqual([`>=${OLDEST_DSH} <0.3.0-0`])
})
