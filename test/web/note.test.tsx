import { act, fireEvent, screen, waitFor } from '@testing-library/react'
import { expect, test } from 'vitest'
import { refresh } from '../../web/hooks/useRefresh.ts'
import { createNotes } from '../../web/plan/notes.ts'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { HeaderEntry } from '../../web/slots/HeaderEntry.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'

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
