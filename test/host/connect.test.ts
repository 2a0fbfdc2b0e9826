import { Context } from '@deepseek-ai/cordis'
import { expect, test, vi } from 'vitest'
import { connect } from '../../host/dsh/connect.ts'
import { memoryTable } from './simulated-host.ts'

/** Loads a plugin on a host that has all that 0.2 needs but its storage. */
async function withoutStorage(start) {
  const root = new Context()
  let ask
  root.provide('connection', {
    rpc: {
      handle: (_channel, handler) => {
        ask = handler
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
    answer: async () => (await ask('any', {})).value,
    provideStorage: () => root.provide('storageDomain', { open: async () => ({ table: () => memoryTable(), close }) }),
  }
}

test('a service that arrives late is named until then, and starts the line', async () => {
  const host = await withoutStorage(({ dsh }) => ({ handle: async () => ({ line: dsh.line }), stop: async () => {} }))
  expect(await host.answer()).toEqual({ missing: 'storageDomain.open' })
  host.provideStorage()
  await expect.poll(host.answer, { timeout: 10_000 }).toEqual({ line: 'v02' })
})

test('a line that throws at start gives its reason, and lets the storage go', async () => {
  const host = await withoutStorage(() => {
    throw new Error('No such method.')
  })
  host.provideStorage()
  await expect.poll(host.answer, { timeout: 10_000 }).toEqual({ missing: 'No such method.' })
  expect(host.close).toHaveBeenCalled()
})
