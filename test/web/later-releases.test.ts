import { Menu } from '@deepseek-ai/dsh-client-ui-primitives'
import { render, screen, waitFor } from '@testing-library/react'
import { createElement, useEffect, useState } from 'react'
import { describe, expect, test, vi } from 'vitest'
import { sessionEntries } from '../../web/dsh/adapter/entries.tsx'
import { statusesOf } from '../../web/dsh/adapter/status.ts'
import { showTab } from '../../web/dsh/tabs.tsx'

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

describe('where the tabs that do not fit are in a More menu', () => {
  function Header({ wanted, onShow }) {
    const [open, setOpen] = useState(false)
    useEffect(() => showTab(wanted), [wanted])
    const launcher = { 'aria-haspopup': 'menu', 'aria-expanded': open, 'onClick': () => setOpen(!open) }
    const chat = createElement('button', { role: 'tab', onClick: () => onShow('Chat') }, 'Chat')
    const more = createElement(Menu, {
      open,
      portal: true,
      anchor: createElement('button', launcher, 'More'),
      items: ['Planner', 'Plan'].map(label => ({ id: label, label })),
      onClose: () => setOpen(false),
      onSelect(id) {
        setOpen(false)
        onShow(id)
      },
    })
    return createElement('header', null, createElement('div', { role: 'tablist' }, chat), more)
  }

  test.each([
    ['Chat', [['Chat']], 'Chat'],
    ['Plan', [['Plan']], 'More'],
    ['Absent', [], 'More'],
  ])('asking for %s shows %j, and leaves the menu closed', async (wanted, shown, focused) => {
    const onShow = vi.fn()
    render(createElement(Header, { wanted, onShow }))
    await waitFor(() => expect(screen.getByText(focused)).toHaveFocus())
    await waitFor(() => expect(screen.queryByRole('menu')).toBeNull())
    expect(onShow.mock.calls).toEqual(shown)
  })
})
