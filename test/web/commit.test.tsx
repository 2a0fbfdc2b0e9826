// Commit…: what the dialog sends, and what it says first.
import { screen, waitFor, within } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { CommitDialog } from '../../web/slots/CommitDialog.tsx'
import { comment, strayComment } from './change-fixtures.ts'
import { commitPreview, commits, omitted, unsure } from './commit-fixtures.ts'
import { renderWithHost } from './render.tsx'
import * as runs from './run-fixtures.ts'
import { refuse } from './stage.ts'

const field = name => screen.findByRole('textbox', { name })
const confirm = () => screen.getByRole('button', { name: 'Commit' })

function open(changed = {}, { run = runs.finished, commit = vi.fn(() => commits) } = {}) {
  const onClose = vi.fn()
  const replies = {
    ...runs.replies([run]),
    'run.commitPreview': ({ withUnsure }) => ({ ...commitPreview, digest: `unsure ${withUnsure}`, ...changed }),
    'run.commit': commit,
  }
  const dialog = <CommitDialog sessionId="source" run={run} onClose={onClose} />
  const sent = () => commit.mock.calls.map(([request]) => request)
  return { ...renderWithHost(dialog, { replies }), dialog, onClose, sent }
}

test('it sends the edited messages and the proposed branch, and keeps them while it is closed', async () => {
  const { user, rerender, dialog, sent, onClose } = open()
  await user.clear(await field('Message for phase 2'))
  expect(confirm()).toBeDisabled()
  await user.type(await field('Message for phase 2'), 'Mine')
  rerender(null)
  rerender(dialog)
  expect(await field('Message for phase 2')).toHaveValue('Mine')
  await user.click(confirm())
  await waitFor(() => expect(onClose).toHaveBeenCalled())
  expect(sent()).toMatchObject([{ messages: [commitPreview.each[0].message, 'Mine'], branch: 'retry-failed-uploads' }])
})

test('an edited message outlasts a reload, and is forgotten once it is committed', async () => {
  const typing = open()
  await typing.user.type(await field('Message for phase 2'), ' 我的')
  typing.unmount()
  const reloaded = open()
  expect(await field('Message for phase 2')).toHaveValue(`${commitPreview.each[1].message} 我的`)
  await reloaded.user.click(confirm())
  await waitFor(() => expect(reloaded.onClose).toHaveBeenCalled())
  reloaded.unmount()
  open()
  expect(await field('Message for phase 2')).toHaveValue(commitPreview.each[1].message)
})

test('one for all on the current branch, with the doubtful files, goes by the preview that holds them', async () => {
  const { user, sent } = open({ unsure })
  await user.click(await screen.findByRole('radio', { name: 'One for all' }))
  await user.click(screen.getByRole('radio', { name: 'Stay on main' }))
  await user.click(screen.getByRole('checkbox', { name: /1 file that may not be the run’s/ }))
  await waitFor(() => expect(confirm()).toBeEnabled())
  await user.click(confirm())
  const messages = [commitPreview.all.message]
  expect(sent()).toEqual([{ run: runs.ref, withUnsure: true, digest: 'unsure true', messages }])
})

test('it names the files that are left out and why, a verdict that is no longer green, and the hooks', async () => {
  open({ omitted, verdict: runs.verdict({ changed: true }) }, { run: { ...runs.finished, verdict: runs.verdict() } })
  const overlapping = await screen.findByRole('list', { name: /touch someone else’s/ })
  expect(
    within(overlapping)
      .getAllByRole('listitem')
      .map(item => item.textContent),
  ).toEqual(['README.md', 'package.json'])
  expect(screen.getByRole('dialog')).toHaveTextContent(
    /Changed since the check.*3 files are left out.*Hooks are not run/,
  )
})

test('a green verdict is not claimed for commits that hold less than was checked', async () => {
  open({ verdict: runs.verdict() })
  expect(await screen.findByText(/passed on files that also hold what these commits leave out/)).toBeVisible()
  expect(screen.queryByText(/Before you commit/)).toBeNull()
})

test('it says that comments are still unsent', async () => {
  open({}, { run: { ...runs.finished, comments: [comment, strayComment] } })
  expect(await screen.findByText(/^2 comments have not been sent/)).toBeVisible()
})

test('an obstacle holds the button', async () => {
  open({ obstacle: { code: 'git-in-progress', detail: 'rebase' } })
  expect(await screen.findByRole('alert')).toHaveTextContent('A git rebase is in progress')
  expect(confirm()).toBeDisabled()
})

test('a name that is taken is marked until it is changed', async () => {
  const commit = vi.fn(refuse({ code: 'branch-taken', detail: 'retry-failed-uploads' }))
  const { user, onClose } = open({}, { commit })
  const name = await field('Name of the new branch')
  await user.click(confirm())
  expect(await screen.findByRole('alert')).toHaveTextContent('There is a branch “retry-failed-uploads” already')
  expect(name).toBeInvalid()
  await user.type(name, '-2')
  expect([screen.queryByRole('alert'), onClose.mock.calls]).toEqual([null, []])
})
