import { screen, waitFor } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { writeCard } from '../../host/contract.ts'
import { CardEntry } from '../../web/slots/CardEntry.tsx'
import { CommandCard } from '../../web/slots/CommandCard.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { HeaderEntry } from '../../web/slots/HeaderEntry.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { refuse } from './stage.ts'

const { review, title } = fixtures
const find = name => screen.findByRole('button', { name })
const started = {
  kind: 'started',
  review,
  title,
  route: 'fresh',
  sessionId: 'target',
  model: fixtures.currentModel,
  request: 'r',
}
const executed = { state: 'executed', sessionId: 'target' }

function Session({ reviewKey, running = false, cardReplaced = false, card }) {
  return (
    <>
      <HeaderEntry sessionId="source" reviewKey={reviewKey} running={running} cardReplaced={cardReplaced} />
      {reviewKey && !cardReplaced && <CardEntry sessionId="source" />}
      {card && <CommandCard sessionId="source" outcome={{ kind: 'success', text: writeCard(card) }} />}
      <ExecutionDialog />
    </>
  )
}

const settled = ({ shared }) => waitFor(() => expect(shared.queryClient.isFetching()).toBe(0))

test('a review that is replayed late gets its buttons once', async () => {
  const view = renderWithHost(<Session />, {
    replies: { status: () => fixtures.status(undefined, { oneClick: true }) },
  })
  await settled(view)
  view.rerender(<Session reviewKey="q:1" running />)
  await find('Approve plan and execute in a new session')
  await settled(view)
  expect(screen.getAllByRole('button', { name: 'Execution options' })).toHaveLength(1)
})

test('a replaced card moves the entry to the header', async () => {
  const { user } = renderWithHost(<Session reviewKey="q:1" cardReplaced />)
  await user.click(await find('Execution options'))
  expect(await find('Execute plan')).toBeEnabled()
})

test('a dismissed review can be reopened from the header', async () => {
  const status = vi
    .fn()
    .mockReturnValueOnce(fixtures.status())
    .mockReturnValue(fixtures.status({ state: 'reopenable', turnRunning: false }))
  const view = renderWithHost(<Session reviewKey="q:1" running />, { replies: { status } })
  await settled(view)
  view.rerender(<Session running />)
  expect(await find('Execution options')).toBeVisible()
})

test('one click approves the review on the card, not the plan that was known before it', async () => {
  const newer = { ...review, callId: 'call-2' }
  const status = vi
    .fn()
    .mockReturnValueOnce(fixtures.status(executed, { oneClick: true }))
    .mockReturnValue(fixtures.status(undefined, { oneClick: true, plan: { ...fixtures.planStatus(), review: newer } }))
  const { user, requests, rerender } = renderWithHost(<Session />, { replies: { status } })
  await find('Open the executing session')
  rerender(<Session reviewKey="q:2" running />)
  const approve = await find('Approve plan and execute in a new session')
  await waitFor(() => expect(approve).toBeEnabled())
  await user.click(approve)
  await waitFor(() => expect(requests('openSession')).toEqual(['target']))
  expect(requests('execute')).toEqual([
    { route: 'fresh', review: newer, language: 'en', unedited: true, fileUnchanged: true },
  ])
})

test('a refused Retry in the header is explained in the dialog', async () => {
  const status = () => fixtures.status({ state: 'stalled', failure: { code: 'interrupted' } })
  const { user } = renderWithHost(<Session />, { replies: { status, retry: refuse({ code: 'new-instructions' }) } })
  await find('Plan approved but not started')
  await user.click(await find('Retry'))
  expect(await screen.findByText(/You have given new instructions/)).toBeVisible()
})

test('after a reload in mid-run the header waits once, then links to the executor without leaving', async () => {
  const { promise, resolve } = Promise.withResolvers()
  const status = vi.fn(() => fixtures.status({ state: 'working', stage: 'starting' }))
  const { requests } = renderWithHost(<Session />, { replies: { status, wait: () => promise } })
  await screen.findByText('Starting…')
  status.mockReturnValue(fixtures.status(executed))
  resolve({ route: 'fresh', sessionId: 'target', warnings: [] })
  await find('Open the executing session')
  expect(requests('wait')).toHaveLength(1)
  expect(requests('openSession')).toEqual([])
})

test('a card from another tab brings the header up to date', async () => {
  const status = vi
    .fn()
    .mockReturnValueOnce(fixtures.status({ state: 'reopenable', turnRunning: false }))
    .mockReturnValue(fixtures.status(executed))
  const { user, requests, rerender } = renderWithHost(<Session />, { replies: { status } })
  await find('Execution options')
  rerender(<Session card={started} />)
  await find('Open the executing session')
  await user.click(await find('Open session'))
  expect(requests('openSession')).toEqual(['target'])
})

test('coming back to a session shows nothing stale', async () => {
  const status = vi
    .fn()
    .mockReturnValueOnce(fixtures.status({ state: 'reopenable', turnRunning: false }))
    .mockReturnValue(fixtures.status(executed))
  const { rerender, shared } = renderWithHost(<Session />, { replies: { status } })
  await find('Execution options')
  rerender(null)
  await waitFor(() => expect(shared.queryClient.getQueryCache().getAll()).toEqual([]))
  rerender(<Session card={started} />)
  expect(screen.queryByRole('button', { name: 'Execution options' })).toBeNull()
  await find('Open the executing session')
})

test('a kept plan can be released', async () => {
  const here = { state: 'executed', sessionId: 'source' }
  const replies = { status: () => fixtures.status(here, { keepingPlan: true }), release: () => fixtures.status(here) }
  const { user, requests } = renderWithHost(<Session />, { replies })
  await user.click(await find('Unpin the plan'))
  await waitFor(() => expect(screen.queryByRole('button')).toBeNull())
  expect(requests('release')).toEqual([{ sessionId: 'source' }])
})

test('a title stays text on a card', () => {
  const odd = '<img src=x> {{model}} $t(meta.title)'
  const { container } = renderWithHost(
    <CommandCard sessionId="source" outcome={{ kind: 'success', text: writeCard({ ...started, title: odd }) }} />,
  )
  expect(container).toHaveTextContent(`“${odd}” started in a fresh session on deepseek-v4-flash.`)
})

test.each([
  ['en', null, /^This session has no plan yet/],
  ['en', fixtures.status().plan, 'At this point the session had no plan yet.'],
  ['zh', fixtures.status().plan, '当时此会话还没有计划。'],
])('a command that found no plan leaves a plain line that stays true (%s, %#)', async (language, plan, words) => {
  const view = renderWithHost(<Session card={{ kind: 'failed', failure: { code: 'no-plan' } }} />, {
    language,
    replies: { status: () => ({ ...fixtures.status(), plan }) },
  })
  await settled(view)
  expect((await screen.findByText(words)).closest('[role=alert], [role=status]')).toBeNull()
})
