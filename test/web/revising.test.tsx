import { act, fireEvent, screen, waitFor } from '@testing-library/react'
import { expect, test } from 'vitest'
import { LIMITS } from '../../host/contract.ts'
import { refresh } from '../../web/hooks/useRefresh.ts'
import { CardEntry } from '../../web/slots/CardEntry.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { HeaderEntry } from '../../web/slots/HeaderEntry.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { revising, revision } from './revision-fixtures.ts'
import { refuse } from './stage.ts'

const TYPED = '# 我的计划 🙂\n\nHalf a thought'
const button = name => screen.findByRole('button', { name })
const press = async name => fireEvent.click(await button(name))
const field = (name = 'Plan text') => screen.findByRole('textbox', { name })
const fill = async (value, name?) => fireEvent.change(await field(name), { target: { value } })

/** A dialog whose host stores one edit. `moveOn` changes what the host has. */
function load(first = {}, replies = {}) {
  let data = fixtures.dialogData(first)
  const store = edit => void (data = { ...data, revising: revising({ revision: edit }) })
  const view = renderWithHost(<ExecutionDialog />, {
    dialog: { sessionId: 'source' },
    replies: {
      'dialog': () => data,
      'revision.discard': () => store(null),
      'revision.use': ({ text }) => store({ ...revision, text }),
      ...replies,
    },
  })
  async function moveOn(later) {
    data = fixtures.dialogData(later)
    await act(() => refresh(view.shared.queryClient, { type: 'session-changed', sessionId: 'source' }))
  }
  return { ...view, moveOn }
}

async function leaveTyping(first?, text = TYPED) {
  const view = load(first)
  await press('Edit plan')
  await fill(text)
  return view
}

test('typing stays with its plan, and is mentioned once that is approved', async () => {
  const { moveOn } = await leaveTyping()
  await moveOn({ review: { ...fixtures.review, callId: 'other' }, lineage: 'other' })
  await waitFor(async () => expect(await field()).toHaveValue(fixtures.plan))
  await moveOn({ standing: { state: 'executed', sessionId: 'source' } })
  await button('Copy my unfinished edits')
  await press('Drop them')
  expect(screen.queryByText(/unfinished edits/)).toBeNull()
})

test('the header leads to typing that the plan started without', async () => {
  ;(await leaveTyping()).unmount()
  const status = () => fixtures.status({ state: 'executed', sessionId: 'source' })
  const header = <HeaderEntry sessionId="source" running={false} cardReplaced={false} />
  const { shared } = renderWithHost(header, { replies: { status } })
  await press('Unfinished edits')
  expect(shared.flow.getSnapshot().state).toBe('open')
})

test('typing in format 2 opens whole', async () => {
  localStorage.setItem('great-plan/2/edit/source', `${fixtures.review.planHash}\n${TYPED}`)
  const { requests } = load()
  await press('Go on editing')
  await press('Use this version')
  await button('Edit plan')
  expect(requests('revision.use')).toMatchObject([{ text: TYPED }])
  expect(screen.queryByText(/unfinished edits/)).toBeNull()
})

test('an edit from another tab is replaced only by choice', async () => {
  const { moveOn, requests } = await leaveTyping()
  await moveOn({ revising: revising({ revision }) })
  await screen.findByText(/another version has been put in use/)
  expect(await button('Use this version')).toBeDisabled()
  await press('Keep my text')
  await press('Use this version')
  await waitFor(() => expect(requests('revision.use')).toMatchObject([{ text: TYPED, replaces: revision.hash }]))
})

test('Undo brings back the version in use and the typing, also after a reload', async () => {
  const first = await leaveTyping({ revising: revising({ revision }) })
  await press('Discard edits')
  await button('Undo')
  first.unmount()
  const { requests } = load()
  await press('Undo')
  await screen.findByText('Edited')
  expect(requests('revision.use')).toMatchObject([{ text: revision.text }])
  expect(screen.queryByRole('button', { name: 'Undo' })).toBeNull()
  await press('Go on editing')
  expect(await field()).toHaveValue(TYPED)
  expect(await button('Use this version')).toBeEnabled()
})

test('sending comments on a new draft leaves the edit of an earlier one alone', async () => {
  const replies = { 'revision.comment': () => null, 'revision.send': () => null }
  const { requests } = load({ revising: revising({ earlierRevision: revision }) }, replies)
  await press('Edit plan')
  await press('Comment on Steps')
  await fill('Why?', 'Comment')
  await press('Send to planner')
  await waitFor(() => expect(requests('revision.send')).toHaveLength(1))
  expect(requests('revision.use')).toEqual([])
})

test('a comment that is too long holds up no other, and outlasts the editor', async () => {
  const long = '长'.repeat(LIMITS.commentChars + 1)
  const save = ({ comment }) => (comment.text === long ? refuse({ code: 'comment-too-long' })() : null)
  const { requests, unmount } = load({}, { 'revision.comment': save })
  await press('Edit plan')
  for (const [heading, text] of Object.entries({ Steps: long, Check: 'Short' })) {
    await press(`Comment on ${heading}`)
    await fill(text, 'Comment')
  }
  await waitFor(() => expect(requests('revision.comment')).toMatchObject([{ comment: { text: 'Short' } }]))
  unmount()
  load()
  await press('Edit plan')
  expect(await screen.findByText(long)).toBeVisible()
})

test.each([
  [/edits that cannot be read/, { comments: 0, unreadable: true }],
  [/your unfinished edits/, undefined],
])('with %s on the card, one click opens the dialog and runs nothing', async (tag, waiting) => {
  if (!waiting) (await leaveTyping()).unmount()
  const status = () => fixtures.status(undefined, { oneClick: true, plan: { ...fixtures.planStatus(), waiting } })
  const { requests, shared } = renderWithHost(<CardEntry sessionId="source" />, { replies: { status } })
  await screen.findByText(tag)
  await press('Approve plan and execute in a new session')
  expect([shared.flow.getSnapshot().state, requests('execute')]).toEqual(['open', []])
})

test.each([
  [' \n', { code: 'plan-empty' }, /empty/],
  ['# Long', { code: 'revision-too-long', limit: 128_000, actual: 128_001 }, /128,001/],
])('the edit %j is kept when the host refuses it', async (text, problem, words) => {
  load({}, { 'revision.use': refuse(problem) })
  await press('Edit plan')
  await fill(text)
  await press('Use this version')
  expect(await screen.findByRole('alert')).toHaveTextContent(words)
  expect(await field()).toHaveValue(text)
})

test('Save to workspace proposes the file that the plan is kept in', async () => {
  load({ revising: revising({ ownFile: 'notes/路线图.md' }) })
  await press('Save to workspace')
  expect(await screen.findByDisplayValue('notes/路线图.md')).toBeVisible()
})

test('a commented section that only moved is said to have moved', async () => {
  const answered = [{ section: '0:Steps', heading: 'Steps', text: 'Do this last.', changes: [], moved: true }]
  load({ revising: revising({ draft: { since: 'draft', changes: [], answered } }) })
  expect(await screen.findByRole('group', { name: /Steps/ })).toHaveTextContent(/was moved\.Its text is the same\.$/)
})

test("a saved file that changes unseen stops the start, and its text can replace the user's edit for a while", async () => {
  const file = { state: 'changed', saved: { path: 'plan.md', text: TYPED } }
  const edited = { revising: revising({ revision }) }
  const { moveOn, requests } = load(edited, { execute: refuse({ code: 'file-changed' }) })
  await press('Execute plan')
  await screen.findByText(/^The plan’s file has changed, so nothing was executed/)
  await moveOn({ revising: revising({ revision, file }) })
  await press('Start fresh and execute…')
  await screen.findByText(/^plan\.md has changed since you saved/)
  await press('All options')
  await press('Execute plan')
  await waitFor(() => expect(requests('execute')).toMatchObject([{ fileUnchanged: true }, { fileUnchanged: false }]))
  await press('Use the file’s text')
  await press('Undo')
  await waitFor(() => expect(requests('revision.use')).toMatchObject([{ text: TYPED }, { text: revision.text }]))
})
