// Comments on the lines of a diff, and sending them.
import { fireEvent, screen, waitFor, within } from '@testing-library/react'
import { expect, test } from 'vitest'
import { PlanTab } from '../../web/slots/PlanTab.tsx'
import * as changed from './change-fixtures.ts'
import { renderWithHost } from './render.tsx'
import * as runs from './run-fixtures.ts'

const button = (name, scope = screen) => scope.findByRole('button', { name })

/** Opens Review changes on a host that keeps the comments, unless it `isDown`. */
async function reviewing({ comments = [], run = runs.commented, isDown = () => false, by = 'Review changes' } = {}) {
  const stored = new Map(comments.map(comment => [comment.id, comment]))
  const shown = () => ({
    ...run,
    comments: [...stored.values()],
    can: { ...run.can, fixes: stored.size > 0 ? run.can.fixes : null },
  })
  const view = renderWithHost(<PlanTab sessionId="source" />, {
    replies: {
      ...runs.replies([]),
      'runs': () => runs.page([shown()]),
      'run.files': () => ({ ...changed.files, unplanned: [] }),
      'run.comment': ({ comment }) => {
        if (isDown()) throw new Error('Down')
        if (comment.text.trim()) stored.set(comment.id, comment)
        else stored.delete(comment.id)
        return null
      },
    },
  })
  await view.user.click(await button(by))
  await screen.findByRole('table', { name: '' })
  return { ...view, stored: () => [...stored.values()] }
}

test('the keyboard alone comments on either side, and what is still being typed is sent too', async () => {
  const { user, stored, requests } = await reviewing()
  ;(await button('Comment on line 12')).focus()
  await user.keyboard('{ArrowDown}{Enter}Keep it.{Escape}')
  expect(document.activeElement).toHaveAccessibleName('Comment on line 11 (removed)')
  await user.keyboard('{ArrowDown}{Enter}Twice.')
  await user.click(await button('Send 2 comments'))
  const preview = within(await screen.findByRole('dialog', { name: /phase of fixes/ }))
  expect(stored()).toMatchObject([
    { path: 'src/upload.ts', line: 11, text: 'Keep it.', quote: { own: '-  send(file)' } },
    { line: 13, text: 'Twice.', quote: changed.comment.quote },
  ])
  await waitFor(async () => expect(await button('Send 2 comments', preview)).toBeEnabled())
  await user.click(await button('Send 2 comments', preview))
  await waitFor(() => expect(screen.queryByRole('dialog')).toBeNull())
  expect(requests('run.diff')).toHaveLength(1)
  expect(requests('run.start')).toMatchObject([{ slot: runs.commented.can.fixes }])
})

test('a reload in mid-typing loses no letter of a comment, and the tab does not send it without them', async () => {
  const comments = [changed.comment]
  const typing = await reviewing({ comments, isDown: () => true })
  await typing.user.click(await button('Edit the comment at line 13'))
  fireEvent.change(screen.getByRole('textbox'), { target: { value: 'Please 改名' } })
  fireEvent(window, new Event('pagehide'))
  expect(Object.values(localStorage)).toEqual([expect.stringContaining('Please 改名')])
  typing.unmount()
  const { stored } = await reviewing({ comments, by: 'Send 1 comment' })
  await waitFor(() => expect(stored()).toMatchObject([{ text: 'Please 改名' }]))
})

test('a comment is edited and deleted, and one that was left blank is never stored', async () => {
  const { user, stored, requests } = await reviewing({ comments: [changed.comment, changed.strayComment] })
  await user.click(await button('Comment on line 14'))
  await user.keyboard('{Escape}')
  expect([screen.queryByRole('textbox'), requests('run.comment')]).toEqual([null, []])
  await user.click(await button('Edit the comment at line 13'))
  await user.keyboard(' Really.{Control>}{Enter}{/Control}')
  await user.click(await button('Delete the comment at line 80'))
  await button('Send 1 comment')
  await waitFor(() => expect(stored()).toEqual([{ ...changed.comment, text: `${changed.comment.text} Really.` }]))
})

test('a comment whose line or file is not on show stays in sight, with its line as it was', async () => {
  await reviewing({ comments: [changed.strayComment, { ...changed.comment, path: 'gone.ts' }] })
  expect(screen.getByRole('dialog')).toHaveTextContent(
    /gone.ts · line 13\+ retry.*最多重试 <b>三<\/b>.*src\/upload.ts · line 80 \(removed\)- log\(file.name\)Keep this line/,
  )
})

test('a comment that the host did not get is kept by the browser, and handed over the next time', async () => {
  const down = await reviewing({ isDown: () => true })
  await down.user.click(await button('Comment on line 13'))
  await down.user.keyboard('Not lost.')
  await down.user.click(await button('Send 1 comment'))
  await screen.findByText(/saved only in this browser/)
  expect(down.requests('run.preview')).toEqual([])
  down.unmount()
  const { stored } = await reviewing()
  await waitFor(() => expect(stored()).toMatchObject([{ text: 'Not lost.' }]))
})

test('before the run is done, comments are kept and cannot be sent', async () => {
  await reviewing({ run: runs.undoable, comments: [changed.comment] })
  expect(await button('Send 1 comment')).toBeDisabled()
  screen.getByText(/can be sent once the run is done/)
})

test('an open comment that was not typed in leaves another window’s edit of it alone', async () => {
  const { user, requests } = await reviewing({ comments: [changed.comment] })
  await user.click(await button('Comment on line 13'))
  expect(screen.getByRole('textbox', { name: 'Comment' })).toHaveValue(changed.comment.text)
  await user.click(await button('Save'))
  expect(requests('run.comment')).toEqual([])
})

test('Run again says that unsent comments stay behind, and a run with no diff left still shows them', async () => {
  const run = { ...runs.finished, state: 'ended', verdict: null, comments: [changed.comment] }
  const files = { ...changed.files, asPlanned: [], unplanned: [], phases: changed.files.phases.map(() => null) }
  const replies = { ...runs.replies([run]), 'run.files': () => files }
  const { user } = renderWithHost(<PlanTab sessionId="source" />, { replies })
  await user.click(await button('Run again…'))
  expect(await screen.findByText(/^1 comment has not been sent/)).toBeVisible()
  await user.click(await button('Cancel'))
  await user.click(await button('Review changes'))
  expect(await screen.findByText(/^Give up after three tries/)).toBeVisible()
})
