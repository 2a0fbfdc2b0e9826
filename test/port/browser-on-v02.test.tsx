/** The whole browser half on the 0.2.x double, talking to the whole host half. */
import { act, render, screen, waitFor, within } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import * as hostHalf from '../../host/index.ts'
import * as browserHalf from '../../web/index.tsx'
import { MARKER, PLAN_TITLE } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'
import { type Double, startDouble } from './double/index.ts'
import { openPage, type PageOptions } from './double/page.tsx'

// packages/client/ui-primitives: `MarkdownText` needs `labels`, and icons are named by weight instead of size.
vi.mock('@deepseek-ai/dsh-client-ui-primitives', async (original) => {
  const { Button, writeClipboard, ...others } = await original<Record<string, any>>()
  const icons = Object.keys(others).filter(name => name.startsWith('Icon')).flatMap(name => [
    [name, undefined],
    [name.replace(/\d+$/, 'Regular'), () => <svg data-testid="icon" />],
  ])
  const MarkdownText = ({ text, labels }: any) => <pre title={`${labels.code.copyLabel} ${labels.footnotes}`}>{text}</pre>
  return { ...Object.fromEntries(icons), Button, writeClipboard, MarkdownText }
})

let host: Double
let source: Session

beforeEach(async () => {
  host = await startDouble(hostHalf)
  source = await host.session()
  await source.plan()
})
afterEach(() => host.dispose())

const open = (options?: PageOptions) => openPage(host, browserHalf, source.id, options)
const card = () => screen.getByRole('region', { name: 'Native card' })
const entry = (scope: HTMLElement, name = 'Execution options') => within(scope).findByRole('button', { name })

async function press(name: string | RegExp) {
  const button = await within(await screen.findByRole('dialog')).findByRole('button', { name })
  await waitFor(() => expect(button).toBeEnabled())
  await userEvent.click(button)
}

test('the entry joins another plugin\'s on the card, and executes the plan in place', async () => {
  const { ctx } = await open()
  act(() => void ctx.get('slots').register({ name: 'conversation.plan-review.actions', id: 'other' }, () => <button>View plan</button>))
  await userEvent.click(await entry(card()))
  await press(new RegExp(PLAN_TITLE))
  expect(await screen.findByTitle('Copy Footnotes')).toHaveTextContent('The workspace has no marker yet.')
  await press('Execute plan')
  await act(() => source.executed())

  expect(source.marker()).toBe(MARKER)
  await waitFor(() => expect(within(card()).getAllByRole('button').map(button => button.textContent)).toEqual(['Execution options', 'View plan']))
  expect(within(screen.getByRole('banner')).queryByRole('button', { name: 'Execution options' })).toBeNull()
})

test('a fresh session opens once the page has heard of it', async () => {
  const page = await open()
  await userEvent.click(await entry(card()))
  await press('Start fresh and execute…')
  await screen.findByRole('region', { name: 'First message' })
  await press('Start fresh and execute')
  const { sessionId } = await act(() => host.model.first({ planMode: false }))
  await act(() => source.sibling(sessionId).executed())
  expect(page.mainSession()).toBe(source.id)

  await page.sync()
  await waitFor(() => expect(page.mainSession()).toBe(sessionId))
  await waitFor(() => expect(screen.queryByRole('dialog')).toBeNull())
})

test.each([false, true])('Back to editing dismisses the review (status table as a member: %s)', async (statusIsMember) => {
  await open({ statusIsMember })
  await userEvent.click(await entry(card()))
  await press('Back to editing')
  await waitFor(() => expect(host.api.questions()).toEqual([]))
  await act(() => source.idle())
  expect(source.events('tool/result').at(-1)!.data.message.content[0].text).toContain('dismissed the plan review')
})

test('the entry moves to the header when another plugin has replaced the card', async () => {
  await open({ cardReplaced: true })
  await userEvent.click(await entry(screen.getByRole('banner')))
  await press('Execute plan')
  await act(() => source.executed())
  expect(source.marker()).toBe(MARKER)
})

test('the header\'s entry waits for the status table, and outlives a reload of it', async () => {
  const page = await open({ cardReplaced: true, statusIsLate: true })
  for (const loaded of [true, false, true]) page.setStatusLoaded(loaded)
  expect(await entry(screen.getByRole('banner'))).toBeVisible()
})

test('/great-plan opens the dialog and leaves a card', async () => {
  await source.dismiss()
  const { ctx, Slot } = await open()
  const outcome = await act(() => source.command('/great-plan'))
  const row = render(<Slot name="conversation.chat.commandview" only="great-plan" sessionId={source.id} node={{ outcome }} />)
  expect(row.container).toHaveTextContent(PLAN_TITLE)
  act(() => ctx.emit('command/executed', source.id, 'great-plan', outcome))
  await press('Execute plan')
  await act(() => source.executed())
})

test('Compaction is a sidebar panel and is on the plugin\'s page, and Settings names the host', async () => {
  const { Slot } = await open()
  const row = await entry(screen.getByRole('navigation'), 'Compaction')
  expect(within(row).getByTestId('icon')).toBeInTheDocument()
  await userEvent.click(row)
  expect(await within(screen.getByRole('region', { name: 'Compaction' })).findByText('Fold old tool calls')).toBeVisible()

  const pluginPage = render(<Slot name="plugins.bundle.config" only="dsh-great-plan" view="page" />)
  expect(await within(pluginPage.container).findByText('Fold old tool calls')).toBeVisible()
  render(<Slot name="settings.section" />)
  expect(await screen.findByText(/Detected DSH 0\.2/)).toBeVisible()
})

test('the copy follows DSH\'s language, and is English in one that we lack', async () => {
  const page = await open()
  page.setLanguage('zh')
  expect(await entry(card(), '执行选项')).toBeVisible()
  page.setLanguage('ja')
  expect(await entry(card())).toBeVisible()
})

test('unloading empties every slot', async () => {
  const { ctx, fiber } = await open()
  await entry(card())
  await act(() => fiber.dispose())
  expect(ctx.get('slots').entries.getSnapshot()).toEqual([])
})
