import { Context } from '@deepseek-ai/cordis'
import { expect, test, vi } from 'vitest'
import * as plugin from '../../web/index.tsx'

async function load(services) {
  const ctx = new Context()
  for (const [name, service] of Object.entries(services)) ctx.provide(name, service)
  const fiber = await ctx.plugin(plugin)
  // Lets the child scopes start.
  await new Promise(resolve => setTimeout(resolve))
  return fiber
}

const locale = { getLocale: () => ({ active: 'en' }), subscribe: () => () => {} }
const styles = () => document.head.querySelectorAll('style[data-plugin="dsh-great-plan"]').length

test('on an older host it starts and touches nothing', async () => {
  const slots = { inject: vi.fn() }
  const before = styles()
  await load({})
  await load({ slots, locale, connection: {}, sessions: { open() {} } })
  await load({ slots, locale, connection: {}, sessions: {}, uiSession: {}, uiWorkspace: {} })
  expect(slots.inject).not.toHaveBeenCalled()
  expect(styles()).toBe(before)
})

test('on a known host it fills its slots, and takes its styles away when unloaded', async () => {
  const slots = { inject: vi.fn() }
  const before = styles()
  const fiber = await load({
    slots,
    locale,
    connection: {},
    sessions: { retain() {}, list: {} },
    uiSession: {},
    uiWorkspace: { openSession() {} },
  })
  expect(slots.inject).toHaveBeenCalledWith('shell.overlay', expect.any(Function))
  expect(styles()).toBe(before + 1)
  await fiber.dispose()
  expect(styles()).toBe(before)
})
