/** What is on screen stays true when the plan, the connection or another tab moves on. */
import { focusManager } from '@tanstack/react-query'
import { act, screen, waitFor } from '@testing-library/react'
import { expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_SETTINGS, writeCard } from '../../host/contract.ts'
import { followOtherTabs } from '../../web/hooks/useRefresh.ts'
import { CommandCard } from '../../web/slots/CommandCard.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { SettingsPage } from '../../web/slots/SettingsPage.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { refuse } from './stage.ts'

const { review, title } = fixtures
const find = name => screen.findByRole('button', { name })
const absent = name => expect(screen.queryByRole('button', { name })).toBeNull()
const here = { state: 'executed', sessionId: 'source' }
const open = (replies, language) =>
  renderWithHost(<ExecutionDialog />, { replies, language, dialog: { sessionId: 'source' } })
const idle = ({ shared }) => waitFor(() => expect(shared.queryClient.isFetching()).toBe(0))

async function showCard(card, status) {
  const view = renderWithHost(<CommandCard sessionId="source" outcome={{ kind: 'success', text: writeCard(card) }} />, {
    replies: { status: () => status },
  })
  await idle(view)
  return view.container
}

test("only the latest plan's card offers Show", async () => {
  const older = await showCard({ kind: 'open', review: { ...review, callId: 'call-0' }, title }, fixtures.status())
  await showCard({ kind: 'open', review, title }, fixtures.status())
  expect(older).toHaveTextContent(`Plan at that time: ${title}`)
  expect(older).not.toContainElement(await find('Show'))
})

test('a stalled card speaks of retrying only while that is possible', async () => {
  const failure = { code: 'create-failed' }
  const card = { kind: 'stalled', review, title, failure }
  const lapsed = await showCard(card, fixtures.status({ state: 'reopenable', turnRunning: false }))
  const current = await showCard(card, fixtures.status({ state: 'stalled', failure }))
  await waitFor(() => expect(current).toHaveTextContent('Retrying continues'))
  expect(lapsed).not.toHaveTextContent('Retrying')
})

test('a compaction after the plan has run does not call it unapproved', async () => {
  const card = await showCard({ kind: 'compacted', mode: 'summary', before: 2000, after: 1000 }, fixtures.status(here))
  expect(card).toHaveTextContent(/^Compacted the history from about 2,000 tokens to 1,000\.$/)
})

test.each([
  ['summary-failed', 1],
  ['nothing-to-compact', 0],
])('after %s, only what can work is offered', async (code, retries) => {
  const { user } = open({
    estimate: () => ({ ...fixtures.estimate, instant: fixtures.estimate.inPlace }),
    execute: refuse({ code }),
  })
  await screen.findAllByRole('meter')
  await user.click(await find('Compact and execute'))
  await find('Execute anyway')
  absent('Use Instant instead')
  expect(screen.queryAllByRole('button', { name: 'Retry compaction' })).toHaveLength(retries)
})

test('a lost reply to a plan that did start is no error', async () => {
  const dialog = vi
    .fn()
    .mockReturnValueOnce(fixtures.dialogData())
    .mockReturnValue(fixtures.dialogData({ standing: here }))
  const view = open({ dialog, execute: () => Promise.reject(new Error('Failed to fetch')) })
  await view.user.click(await find('Execute plan'))
  await screen.findByText('The plan was started in this session')
  await waitFor(() => expect(view.shared.queryClient.isMutating()).toBe(0))
  expect(screen.queryAllByRole('alert')).toEqual([])
})

test('the model that will run stays in view, and its effort outlasts a model without it', async () => {
  const { user } = open()
  await user.click(await screen.findByRole('option', { name: 'Acme Small' }))
  await user.click(screen.getByRole('option', { name: /Flash/ }))
  await user.type(screen.getByRole('combobox', { name: 'Search models' }), 'pro')
  expect(screen.getByText('Runs on DeepSeek-V4-Flash · High')).toBeVisible()
})

test('efforts are in Chinese too', async () => {
  open({}, 'zh')
  expect(await screen.findByLabelText('推理等级')).toHaveTextContent('提供方默认关闭高最高')
})

test('a tab that is shown again reads the settings anew, also one that it changed itself', async () => {
  const { user, shared, requests } = renderWithHost(<SettingsPage />, {
    replies: { settings: () => fixtures.settingsPage({ settings: DEFAULT_SETTINGS }) },
  })
  onTestFinished(followOtherTabs(shared.queryClient))
  const brainstorming = await screen.findByRole('switch', { name: 'Inject brainstorming prompt' })
  await user.click(brainstorming)
  await waitFor(() => expect(shared.queryClient.isMutating()).toBe(0))
  expect(brainstorming).not.toBeChecked()
  expect(requests('settings')).toHaveLength(1)
  act(() => focusManager.onFocus())
  await waitFor(() => expect(brainstorming).toBeChecked())
})

test('a plan whose text has run is not recommended, and links to where it ran', async () => {
  const { user, requests } = open({ dialog: () => fixtures.dialogData({ ranBefore: { sessionId: 'target' } }) })
  await screen.findAllByRole('meter')
  expect(screen.getByText(/has already run in another session/)).toBeVisible()
  expect(screen.queryByText('Recommended')).toBeNull()
  await user.click(await find('Open the executing session'))
  expect(requests('openSession')).toEqual(['target'])
})

test('an executor that began and failed is not called "already handled"', async () => {
  open({
    dialog: () => fixtures.dialogData({ standing: here, runFailure: { code: 'executor-failed', detail: 'HTTP 401' } }),
  })
  expect(await screen.findByRole('alert')).toHaveTextContent(/began and failed.*send the executor a message.*HTTP 401/)
  expect(screen.queryByText(/already handled/)).toBeNull()
})

test('damaged storage is named as soon as the dialog or Settings opens', async () => {
  const storage = { code: 'storage-damaged', detail: '/home/ada/.dsh/great_plan.json' }
  open({ dialog: () => fixtures.dialogData({ storage }) })
  renderWithHost(<SettingsPage />, { replies: { settings: () => fixtures.settingsPage({ storage }) } })
  await waitFor(() => expect(screen.getAllByText(storage.detail)).toHaveLength(2))
})

test('a card names its model, or gives the id if that is all it has', async () => {
  const card = { kind: 'started', review, title, route: 'in-place', sessionId: 'source', model: fixtures.currentModel }
  expect(await showCard({ ...card, modelName: 'Flash' }, fixtures.status(here))).toHaveTextContent('on Flash.')
  expect(await showCard(card, fixtures.status(here))).toHaveTextContent('on deepseek-v4-flash.')
})

test("the planner's skills can be left out of a fresh session", async () => {
  const { user, requests } = open({ preview: request => fixtures.preview(request, { skills: ['pdf', 'deploy'] }) })
  await user.click(await find('Start fresh and execute…'))
  await user.click(
    await screen.findByRole('switch', { name: 'Skills the planner loaded', description: 'pdf, deploy', checked: true }),
  )
  expect(requests('preview').at(-1).options.includeSkills).toBe(false)
})
