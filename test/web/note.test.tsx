import { act, fireEvent, screen, waitFor } from '@testing-library/react'
import { describe, expect, test } from 'vitest'
import { refresh } from '../../web/hooks/useRefresh.ts'
import { createNotes } from '../../web/plan/notes.ts'
import { CardEntry } from '../../web/slots/CardEntry.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { HeaderEntry } from '../../web/slots/HeaderEntry.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import stored from './stored-in-browser.json' with { type: 'json' }

const NOTE = '跳过 step 3 🙂\n"as is"'
const { review } = fixtures
const next = { ...review, callId: 'call-2' }
const ran = { state: 'executed', sessionId: 'target' }
const field = () => screen.findByRole('textbox', { name: 'Note for the executor' })
const find = name => screen.findByRole('button', { name })

/** A page whose host has this plan. `moveOn` changes it. */
function load(plan = {}, replies = {}, dialog = { sessionId: 'source' }) {
  let data = fixtures.dialogData(plan)
  const view = renderWithHost(
    <>
      <HeaderEntry sessionId="source" running={false} cardReplaced={false} />
      <ExecutionDialog />
    </>,
    { dialog, replies: { dialog: () => data, status: () => fixtures.status(undefined, { plan: data }), ...replies } },
  )
  async function moveOn(later) {
    data = fixtures.dialogData(later)
    await act(() => refresh(view.shared.queryClient, { type: 'session-changed', sessionId: 'source' }))
  }
  return { ...view, moveOn }
}

async function leaveNote() {
  const view = load()
  fireEvent.change(await field(), { target: { value: NOTE } })
  return view
}

test('an unrelated plan neither shows nor sends it', async () => {
  ;(await leaveNote()).unmount()
  const { user, requests } = load({ review: next })
  expect(await field()).toHaveValue('')
  await user.click(await find('Execute plan'))
  expect(requests('execute')).toMatchObject([{ note: '' }])
})

test('a new draft shows it and names its draft, and once cleared it stays away', async () => {
  ;(await leaveNote()).unmount()
  const third = { review: { ...review, callId: 'call-3' }, earlierDrafts: [review, next] }
  const { user, unmount } = load(third)
  expect(await field()).toHaveValue(NOTE)
  expect(await field()).toHaveAccessibleDescription(/^Written for draft 1\./)
  await user.clear(await field())
  unmount()
  load(third)
  expect(await field()).toHaveValue('')
})

test('a note in format 1 opens whole on the next plan that can run, and on no later one', async () => {
  localStorage.setItem('great-plan/1/note/source', NOTE)
  const { moveOn, unmount } = load({ standing: ran })
  await screen.findByText('The plan was started in another session')
  await moveOn({ review: next })
  expect(await field()).toHaveValue(NOTE)
  expect(await field()).toHaveAccessibleDescription(/earlier plan/)
  unmount()
  load({ review: { ...review, callId: 'call-3' } })
  expect(await field()).toHaveValue('')
  expect(createNotes().read(next).text).toBe(NOTE)
})

test('the loser of a race keeps its note, and is told, though the winner sent one too', async () => {
  const { user, moveOn } = await leaveNote()
  const winner = createNotes()
  winner.write(review, { text: 'Hurry' })
  winner.discard(review, 'Hurry')
  await moveOn({ standing: ran, sentNote: 'Hurry' })
  await user.click(await find('Copy note'))
  expect(await navigator.clipboard.readText()).toBe(NOTE)
  await user.click(await find('Discard note'))
  expect(screen.queryByText(/not sent/)).toBeNull()
})

test('a note that went along is forgotten, even if this tab never got the reply', async () => {
  const { moveOn } = await leaveNote()
  await moveOn({ standing: ran, sentNote: NOTE })
  await waitFor(() => expect(localStorage).toHaveLength(0))
  expect(screen.queryByText(/not sent/)).toBeNull()
})

test('Retry of a hand-off that had no note leaves the note', async () => {
  ;(await leaveNote()).unmount()
  const { user, requests, moveOn } = load(
    { standing: { state: 'stalled', failure: { code: 'interrupted' } } },
    {},
    null,
  )
  await user.click(await find('Retry'))
  await waitFor(() => expect(requests('openSession')).toEqual(['target']))
  await moveOn({ standing: ran })
  await user.click(await find('Note not sent'))
  expect((await screen.findByText(/^Your note was not sent/)).closest('[role=status]')).toHaveTextContent('跳过 step 3')
})

test.each(Object.entries(stored))('what format %s stored in the browser opens whole', async (_format, items) => {
  for (const [key, value] of Object.entries(items)) localStorage.setItem(key, value)
  load()
  expect(await field()).toHaveValue(NOTE)
  expect(await field()).toHaveAccessibleDescription(/^Written for draft 2\./)
})

test('a note for an earlier draft is reported when the card approves the next, unopened', async () => {
  ;(await leaveNote()).unmount()
  load({ review: next, earlierDrafts: [review], standing: ran }, {}, null)
  expect(await find('Note not sent')).toBeVisible()
})

describe('in two tabs', () => {
  /** Each call loads the page anew in the same tab, which has a session storage of its own. */
  function newTab() {
    let own = {}
    return async (plan, act) => {
      sessionStorage.clear()
      for (const [key, value] of Object.entries(own)) sessionStorage.setItem(key, value)
      const view = load(plan)
      await act(view)
      view.unmount()
      own = { ...sessionStorage }
    }
  }
  const typing = value => async () => fireEvent.change(await field(), { target: { value } })

  /** The second tab has seen the first one's note, but not the last change to it. */
  async function bothTyped() {
    const [first, second] = [newTab(), newTab()]
    await first({}, typing('Skip'))
    await second({}, typing('Hurry'))
    await first({}, async () => {
      expect(await field()).toHaveValue('Skip')
      await typing(NOTE)()
    })
    return [first, second]
  }

  test('each keeps its own through a reload, and only the one whose note stayed behind is told', async () => {
    const [first, second] = await bothTyped()
    const afterwards = { standing: ran, sentNote: NOTE }
    await first({}, async ({ user, requests, moveOn }) => {
      await user.click(await find('Execute plan'))
      expect(requests('execute')).toMatchObject([{ note: NOTE }])
      await moveOn(afterwards)
    })
    await first(afterwards, async () => {
      await screen.findByText('The plan was started in another session')
      expect(screen.queryByText(/not sent/)).toBeNull()
    })
    await second(afterwards, async () =>
      expect((await screen.findByText(/^Your note was not sent/)).closest('[role=status]')).toHaveTextContent('Hurry'),
    )
  })

  test('with both closed, a third has both notes, and can send them together', async () => {
    await bothTyped()
    await newTab()({}, async ({ user, requests }) => {
      await user.click(await find('Add to this note'))
      await user.click(await find('Execute plan'))
      expect(requests('execute')).toMatchObject([{ note: `${NOTE}\n\nHurry` }])
      await waitFor(() => expect(localStorage).toHaveLength(0))
    })
  })

  test('one that has typed nothing follows the other', async () => {
    const { shared } = load()
    await field()
    await waitFor(() => expect(shared.queryClient.isFetching()).toBe(0))
    createNotes().write(review, { text: NOTE })
    sessionStorage.clear()
    fireEvent(window, new StorageEvent('storage'))
    expect(screen.getByRole('textbox')).toHaveValue(NOTE)
  })
})

describe('"Approve in new session"', () => {
  async function approve(plan = {}) {
    const data = fixtures.dialogData({ startsOn: { name: 'DeepSeek-V4-Flash', effort: 'high' }, ...plan })
    const view = renderWithHost(
      <>
        <HeaderEntry sessionId="source" reviewKey="q:1" running cardReplaced={false} />
        <CardEntry sessionId="source" />
        <ExecutionDialog />
      </>,
      { replies: { dialog: () => data, status: () => fixtures.status(undefined, { plan: data, oneClick: true }) } },
    )
    const button = await find('Approve plan and execute in a new session')
    await waitFor(() => expect(button).toBeEnabled())
    await view.user.click(button)
    return { ...view, button }
  }

  test('names its model, and takes the note along', async () => {
    ;(await leaveNote()).unmount()
    const { requests, button } = await approve()
    expect(requests('execute')).toMatchObject([{ route: 'fresh', note: NOTE }])
    expect(button).toHaveAccessibleDescription('Runs on DeepSeek-V4-Flash · High')
  })

  test("shows an earlier draft's note before it is sent", async () => {
    ;(await leaveNote()).unmount()
    const { requests } = await approve({ review: next, earlierDrafts: [review] })
    expect(await field()).toHaveValue(NOTE)
    expect(requests('execute')).toEqual([])
  })

  test('does not pass over a model that was chosen in the dialog', async () => {
    const { user, unmount } = load()
    await user.click(await screen.findByRole('option', { name: 'DeepSeek-V4-Pro' }))
    unmount()
    const { requests } = await approve()
    expect(await screen.findByText(/^Runs on DeepSeek-V4-Pro/)).toBeVisible()
    expect(requests('execute')).toEqual([])
  })
})

test("a note that DSH's own Approve left behind is shown as unsent, and stays with its plan", async () => {
  const { user, moveOn } = await leaveNote()
  await moveOn({ standing: { state: 'executed', sessionId: 'source' } })
  expect((await screen.findByText(/^Your note was not sent/)).closest('[role=status]')).toHaveTextContent('跳过 step 3')
  await user.keyboard('{Escape}')
  await user.click(await find('Note not sent'))
  await moveOn({ review: next })
  expect(await field()).toHaveValue('')
})
