import { expect, test } from 'vitest'
import { statusesOf } from '../../web/dsh/v02/status.ts'

test('after 0.2.1 the status table is a service of its own, and the member that held it throws', () => {
  const statuses = new Map()
  const services = {
    'uiSession': { get sessionStatus() { throw new Error('not injected') } },
    'uiSession.sessionStatus': { getSnapshot: () => statuses },
  }
  expect(statusesOf({ get: name => services[name] })).toBe(statuses)
})
