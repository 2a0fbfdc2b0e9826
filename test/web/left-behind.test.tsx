// What DSH's own Approve does not take along: said before it is clicked, and offered afterwards.
import { act, fireEvent, screen, waitFor } from '@testing-library/react'
import { expect, test } from 'vitest'
import { createKeptChoices } from '../../web/plan/kept-choices.ts'
import { createNotes } from '../../web/plan/notes.ts'
import { CardEntry } from '../../web/slots/CardEntry.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { HeaderEntry } from '../../web/slots/HeaderEntry.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { comment, revising, revision } from './revision-fixtures.ts'
import { refuse } from './stage.ts'

const { review, currentModel } = fixtures
const PRO = { provider: 'deepseek', model: 'deepseek-v4-pro' }
const NOTE = '跳过 step 3'
const here = { state: 'executed', sessionId: 'source' }
const button = name => screen.findByRole('button', { name })
const press = async name => {
  await waitFor(async () => expect(await button(name)).toBeEnabled())
  fireEvent.click(await button(name))
}

function load(plan, { replies = {}, language = 'en' } = {}) {
  const data = () => fixtures.dialogData({ approveRunsOn: currentModel, ...plan })
  const isPending = data().standing.state === 'pending'
  return renderWithHost(
    <>
      <HeaderEntry sessionId="source" reviewKey={isPending ? 'q:1' : undefined} running cardReplaced={false} />
      {isPending && <CardEntry sessionId="source" />}
      <ExecutionDialog />
    </>,
    {
      language,
      replies: {
        'status': () => fixtures.status(undefined, { plan: data() }),
        'dialog': data,
        'amend': () => null,
        'revision.discard': () => null,
        'revision.comment': () => null,
        ...replies,
      },
    },
  )
}

function leaveNoteAndModel(model = PRO) {
  createNotes().write(review, { text: NOTE })
  createKeptChoices().write(review, { model })
}

test.each([
  ['en', 'without your edits, your comments, your note, the changes in a.md, and the model that you chose.'],
  ['zh', '不会带上你的修改、你的评论、你的备注、文件 a.md 中的改动和你选择的模型。'],
])('the card names in %s all that Approve leaves out', async (language, words) => {
  leaveNoteAndModel()
  load({ waiting: { revision: revision.hash, comments: 1 }, changedCopy: 'a.md' }, { language })
  expect(await screen.findByRole('status')).toHaveTextContent(words)
})

test("choosing the session's own model again leaves nothing out", async () => {
  leaveNoteAndModel(currentModel)
  load({})
  expect(await screen.findByRole('status')).toHaveTextContent('Approve runs the plan without your note.')
})

test.each([
  [true, 'your note and your check.'],
  [false, 'your note.'],
])('a check that the user typed is named while it is switched on: %s', async (checked, words) => {
  createNotes().write(review, { text: NOTE })
  createKeptChoices().write(review, { check: 'make 全部', checked })
  load({})
  expect(await screen.findByRole('status')).toHaveTextContent(`Approve runs the plan without ${words}`)
})

test('the card hears of a saved file that was changed beside the page', async () => {
  const plan = { changedCopy: null }
  const { shared } = load(plan)
  await waitFor(() => expect(shared.queryClient.isFetching()).toBe(0))
  plan.changedCopy = 'a.md'
  fireEvent.focus(window)
  expect(await screen.findByRole('status')).toHaveTextContent('the changes in a.md')
})

test('afterwards the header names them, and each can be sent', async () => {
  leaveNoteAndModel()
  const { requests } = load({
    standing: here,
    leftBehind: ['edit', 'comments'],
    revising: revising({ earlierRevision: revision, comments: [comment] }),
  })
  await button('Chosen model not used')
  await press('Edits, comments, and note not sent')
  for (const name of ['Switch to my choice', 'Send my edit', 'Send my comments', 'Send my note']) {
    const sent = requests('amend').length
    await press(name)
    await waitFor(() => expect(requests('amend')).toHaveLength(sent + 1))
  }
  await waitFor(() => expect(localStorage).toHaveLength(0))
  expect(requests('amend')).toMatchObject([
    { model: PRO },
    { revision: revision.hash },
    { note: expect.stringContaining(comment.text) },
    { note: NOTE },
  ])
  expect(requests('revision.discard')).toEqual([])
  expect(requests('revision.comment')).toMatchObject([{ comment: { text: '' }, replaces: comment.text }])
})

test('an edit can be discarded instead', async () => {
  const { requests } = load({ standing: here, leftBehind: ['edit'], revising: revising({ earlierRevision: revision }) })
  await press('Edits not sent')
  await press('Discard my edit')
  await waitFor(() => expect(requests('revision.discard')).toEqual([{ review, replaces: revision.hash }]))
  expect(requests('amend')).toEqual([])
})

test('a command that is refused while the plan runs is the only error in the dialog', async () => {
  const { shared } = load({ standing: here })
  act(() => shared.flow.send('source', { type: 'failed', problem: { code: 'file-not-opened' } }))
  await screen.findByText('The plan was started in this session')
  expect(screen.getByRole('alert')).toHaveTextContent('The file was not opened')
})

test('what could not be sent is kept', async () => {
  leaveNoteAndModel(currentModel)
  load({ standing: here }, { replies: { amend: refuse({ code: 'planner-archived' }) } })
  await press('Note not sent')
  await press('Send my note')
  expect(await screen.findByRole('alert')).toHaveTextContent(/archived/)
  expect(screen.getByText(NOTE)).toBeVisible()
})

test('a summary that failed while no page was open is on the card, and its reason in the dialog', async () => {
  load({ failedSummary: { code: 'summary-failed', detail: 'The summarizer is down.' } })
  expect(await screen.findByRole('status')).toHaveTextContent('The summary failed, so the plan has not been approved.')
  await press('Execution options')
  expect(await screen.findByText('The summarizer is down.')).toBeVisible()
})

test('with no card, that failure is in the header', async () => {
  load({ standing: { state: 'reopenable', turnRunning: false }, failedSummary: { code: 'summary-failed' } })
  expect(await button('Summary failed')).toBeVisible()
})
