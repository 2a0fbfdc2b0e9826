import { render } from '@testing-library/react'
import { createElement } from 'react'
import { expect, test } from 'vitest'
import { sessionEntries } from '../../web/dsh/adapter/entries.tsx'
import { statusesOf } from '../../web/dsh/adapter/status.ts'

test('after 0.2.1 the status table is a service of its own, and the member that held it throws', () => {
  const statuses = new Map()
  const services = {
    'uiSession': {
      get sessionStatus() {
        throw new Error('not injected')
      },
    },
    'uiSession.sessionStatus': { getSnapshot: () => statuses },
  }
  expect(statusesOf({ get: name => services[name] })).toBe(statuses)
})

test("the header's seat draws nothing, and does not throw, until the status hook is there", () => {
  const { HeaderSeat } = sessionEntries({ Card: () => null, Header: () => 'Our entry' })
  expect(render(createElement(HeaderSeat, { sessionId: 's' })).container).toBeEmptyDOMElement()
})
