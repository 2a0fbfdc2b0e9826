// What is on screen is read again whenever it may have changed.
import { QueryClient, QueryObserver } from '@tanstack/react-query'
import { screen, waitFor } from '@testing-library/react'
import { expect, onTestFinished, test, vi } from 'vitest'
import { dialogKey, runsKey, statusKey } from '../../web/hooks/queries.ts'
import { refresh } from '../../web/hooks/useRefresh.ts'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { HeaderEntry } from '../../web/slots/HeaderEntry.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { never } from './stage.ts'

const sessionId = 'source'

const Session = ({ reviewKey, running }) => (
  <>
    <HeaderEntry sessionId={sessionId} reviewKey={reviewKey} running={running} cardReplaced={false} />
    <ExecutionDialog />
  </>
)

test.each([
  ['a review arrives that the status already knows', { running: true }, { running: true, reviewKey: 'q:2' }],
  ['a turn starts', { running: false }, { running: true }],
])('an open dialog is read again when %s', async (_, before, after) => {
  const dialog = vi.fn(() => fixtures.dialogData())
  const { shared, rerender } = renderWithHost(<Session {...before} />, { replies: { dialog }, dialog: { sessionId } })
  await screen.findByRole('button', { name: 'Execute plan' })
  await waitFor(() => expect(shared.queryClient.isFetching()).toBe(0))
  dialog.mockReturnValue({ ...fixtures.dialogData(), title: 'The new draft' })
  rerender(<Session {...after} />)
  await waitFor(() => expect(screen.getByRole('dialog')).toHaveTextContent('The new draft'))
})

function watch(queryKey, queryFn) {
  const cache = new QueryClient()
  const observer = new QueryObserver(cache, { queryKey, queryFn })
  onTestFinished(observer.subscribe(() => {}))
  return { cache, shown: () => observer.getCurrentResult().data }
}

test.each(['session-changed', 'run-changed', 'reconnected'])(
  'a first answer that is still on its way does not stand in for one after "%s"',
  async type => {
    const { cache, shown } = watch(statusKey(sessionId), vi.fn(async () => 'new').mockImplementationOnce(never))
    void refresh(cache, { type, sessionId })
    await waitFor(() => expect(shown()).toBe('new'))
  },
)

test.each([
  ['settings-changed-elsewhere', dialogKey(sessionId)],
  ['checkpoints-cleared', runsKey(sessionId)],
])('"%s" reaches %j', async (type, key) => {
  const { cache, shown } = watch(key, vi.fn(async () => 'new').mockResolvedValueOnce('old'))
  await waitFor(() => expect(shown()).toBe('old'))
  await refresh(cache, { type })
  expect(shown()).toBe('new')
})
