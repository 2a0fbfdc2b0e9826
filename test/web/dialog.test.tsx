import { act, fireEvent, screen, waitFor, within } from '@testing-library/react'
import { describe, expect, test, vi } from 'vitest'
import { changesBetween } from '../../host/plan/markdown/diff.ts'
import { refresh } from '../../web/hooks/useRefresh.ts'
import { CardEntry } from '../../web/slots/CardEntry.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { revising } from './revision-fixtures.ts'
import { never, refuse } from './stage.ts'

const { review, currentModel } = fixtures
const button = name => screen.getByRole('button', { name })
const note = () => screen.getByRole('textbox', { name: 'Note for the executor' })
const requestId = expect.any(String)
const closed = () => waitFor(() => expect(screen.queryByRole('dialog')).toBeNull())
const about = overrides => ({ dialog: () => fixtures.dialogData(overrides) })

async function open(replies = {}, options = {}) {
  const view = renderWithHost(
    <>
      <CardEntry sessionId="source" />
      <ExecutionDialog />
    </>,
    { replies, ...options },
  )
  await view.user.click(button('Execution options'))
  await screen.findByRole('button', { name: /^Plan: / })
  return view
}

async function confirmFresh(user) {
  await waitFor(() => expect(button('Start fresh and execute')).toBeEnabled())
  await user.click(button('Start fresh and execute'))
}

test("the dialog keeps DSH's shortcuts and window dragging off itself", async () => {
  await open()
  expect(screen.getByRole('dialog')).toHaveAttribute('aria-modal', 'true')
  expect(screen.getByRole('dialog').closest('[data-window-drag-exclude]')).not.toBeNull()
})

describe('choosing', () => {
  test('executes in place on the chosen model, effort and note, then shows that model', async () => {
    const { user, requests } = await open()
    expect(screen.getByRole('option', { checked: true })).toHaveTextContent('DeepSeek-V4-Flash')
    await user.click(screen.getByRole('option', { name: 'DeepSeek-V4-Pro' }))
    await user.selectOptions(screen.getByLabelText('Effort'), 'Max')
    await user.type(note(), '跳过 step 3')
    await user.click(button('Execute plan'))
    await closed()
    const model = { provider: 'deepseek', model: 'deepseek-v4-pro', effort: 'max' }
    expect(requests('execute')).toEqual([
      {
        route: 'in-place',
        review,
        model,
        note: '跳过 step 3',
        language: 'en',
        requestId,
        unedited: true,
        fileUnchanged: true,
      },
    ])
    expect(localStorage).toHaveLength(0)
  })

  test('picks a model by keyboard, dropping an effort that it lacks, and executes nothing by that', async () => {
    const { user, requests } = await open()
    await user.type(screen.getByRole('combobox', { name: 'Search models' }), ' ＡＣＭＥ {Enter}')
    expect(within(screen.getByRole('listbox')).getAllByRole('option')).toEqual([
      screen.getByRole('option', { checked: true }),
    ])
    expect(screen.getByLabelText('Effort')).toHaveDisplayValue('Provider default')
    expect(screen.getByText(/The history does not fit Acme Small/)).toBeVisible()
    expect(requests('execute')).toEqual([])
  })

  test('keeps a composer model that the catalog does not list', async () => {
    const model = { provider: 'local', model: 'llama', effort: 'deep' }
    const { user, requests } = await open(about({ currentModel: model, initial: { ...fixtures.choices, model } }))
    expect(screen.getByRole('option', { checked: true })).toHaveTextContent('llama')
    await user.click(button('Execute plan'))
    expect(requests('execute')).toMatchObject([{ model }])
  })

  test('remembers choices only when asked, and leaves the permission to the host', async () => {
    const { user, requests } = await open()
    await user.click(screen.getByRole('checkbox', { name: 'Use these choices next time' }))
    await user.click(screen.getByRole('radio', { name: 'Instant' }))
    expect(await screen.findByText(/84,210 → 21,480 tokens/)).toBeVisible()
    await user.click(button('Start fresh and execute…'))
    await user.selectOptions(screen.getByLabelText('Permission'), 'Full access')
    await confirmFresh(user)
    expect(requests('execute')[0].remember).toEqual({
      model: currentModel,
      preset: null,
      compactionMode: 'instant',
      route: 'fresh',
    })
  })

  test('closing changes nothing, returns the focus, and keeps the note for next time', async () => {
    const { user, requests, unmount } = await open()
    await user.type(note(), 'Skip step 3{Escape}')
    await closed()
    await waitFor(() => expect(button('Execution options')).toHaveFocus())
    expect([...requests('execute'), ...requests('cancel'), ...requests('dismissReview')]).toEqual([])
    unmount()
    await open()
    expect(note()).toHaveValue('Skip step 3')
  })

  test('a note past the limit is kept whole and blocks every route', async () => {
    await open()
    fireEvent.change(note(), { target: { value: '🙂'.repeat(16_001) } })
    expect(screen.getByRole('alert')).toHaveTextContent('16,001 characters; the limit is 16,000')
    for (const name of ['Execute plan', 'Compact and execute', 'Start fresh and execute…'])
      expect(button(name)).toBeDisabled()
    fireEvent.change(note(), { target: { value: '🙂'.repeat(16_000) } })
    expect(button('Execute plan')).toBeEnabled()
  })

  test('Back to editing is the native discuss action', async () => {
    const { user, requests } = await open()
    await user.click(button('Back to editing in chat'))
    await closed()
    expect(requests('dismissReview')).toEqual(['source'])
  })

  test('follows a change of language while open, and asks for the message in it', async () => {
    const { user, requests, shared } = await open()
    await act(() => shared.i18n.changeLanguage('zh-Hans'))
    await user.click(
      within(screen.getByRole('dialog', { name: '执行选项' })).getByRole('button', { name: '在新会话中执行…' }),
    )
    await screen.findByRole('region', { name: '首条消息' })
    expect(requests('preview')).toMatchObject([{ language: 'zh' }])
  })
})

describe('the model list', () => {
  test("opens on the composer's model and effort, is grouped and searchable, and names a failing provider", async () => {
    const catalog = { ...fixtures.catalog, failures: [{ id: 'offline', name: 'Offline Cloud', detail: 'Down.' }] }
    const { user, requests } = await open(about({ catalog }))
    const names = (scope = screen.getByRole('dialog').querySelector('[role=listbox]')) =>
      within(scope)
        .queryAllByRole('option')
        .map(option => option.firstChild.textContent)
    expect(screen.getByRole('option', { checked: true })).toHaveTextContent('DeepSeek-V4-Flash')
    expect(screen.getByLabelText('Effort')).toHaveValue('high')
    expect(names(screen.getByRole('group', { name: 'DeepSeek' }))).toEqual(['DeepSeek-V4-Flash', 'DeepSeek-V4-Pro'])
    expect(screen.getByRole('dialog')).toHaveTextContent('Offline Cloud')
    for (const [value, found] of [
      [' ACME ', ['Acme Small']],
      ['v4-pro', ['DeepSeek-V4-Pro']],
      ['没有这个', []],
    ]) {
      fireEvent.change(screen.getByRole('combobox', { name: 'Search models' }), { target: { value } })
      expect(names()).toEqual(found)
    }
    await user.selectOptions(screen.getByLabelText('Effort'), 'Provider default')
    await user.click(button('Execute plan'))
    expect(requests('execute')[0].model).toEqual({ provider: 'deepseek', model: currentModel.model })
  })

  test('changes nothing for a model that is chosen and then left', async () => {
    const { user, requests } = await open()
    await user.click(screen.getByRole('option', { name: 'DeepSeek-V4-Pro' }))
    await user.keyboard('{Escape}')
    await closed()
    expect([...requests('execute'), ...requests('settings.update')]).toEqual([])
  })

  test('names a remembered model that no longer exists, and runs on the one that is shown', async () => {
    const choices = { ...fixtures.choices, model: { ...currentModel, model: 'retired-model' } }
    const { user, requests } = await open(about({ remembered: { choices, gone: ['model'] } }))
    expect(screen.getByRole('dialog')).toHaveTextContent('retired-model')
    await user.click(button('Execute plan'))
    expect(requests('execute')).toMatchObject([{ model: currentModel }])
  })
})

describe('the plan', () => {
  test('expands in place, as Markdown', async () => {
    const plan = `${fixtures.plan}\n${'More detail.\n\n'.repeat(200)}## The end\n\n<img src=x onerror=alert(1)>`
    const { user } = await open(about({ plan }))
    await user.click(button(/^Plan: /))
    expect(await screen.findByRole('heading', { name: 'The end' })).toBeVisible()
    expect(document.querySelector('img[src=x]')).toBeNull()
    expect(screen.queryByRole('button', { name: 'What changed' })).toBeNull()
  })

  test('that was resubmitted in Chinese shows just the words that changed', async () => {
    const draft = store => `# 缓存方案\n\n第一步：把会话数据写入${store}，然后重启服务。\n\n第二步：检查日志。\n`
    const changes = changesBetween(draft('内存'), draft('磁盘'))
    await open(about({ plan: draft('磁盘'), revising: revising({ draft: { since: 'draft', changes, answered: [] } }) }))
    const region = await screen.findByRole('region', { name: 'What changed' })
    const marked = tag => [...region.querySelectorAll(tag)].map(({ textContent }) => textContent).join('')
    expect([marked('del'), marked('ins')]).toEqual(['内存', '磁盘'])
  })

  test('that was replaced while the request was on its way is said to have changed, and no other is sent', async () => {
    const dialog = vi.fn(() => fixtures.dialogData())
    function execute() {
      dialog.mockReturnValue(fixtures.dialogData({ review: { ...review, callId: 'call-2' } }))
      refuse({ code: 'plan-changed' })()
    }
    const { user, requests } = await open({ dialog, execute })
    await user.click(button('Execute plan'))
    await waitFor(() => expect(document.querySelector('[data-code=plan-changed]')).toBeVisible())
    expect(requests('execute')).toMatchObject([{ review }])
  })

  test('of 128,000 characters is previewed whole, with a hint that it is long', async () => {
    const text = `\r\n中文 👩‍👩‍👧 e\u0301 \u2028\t{{x}} $& \r  \n${'😀 line\r\n'.repeat(16_000)}`
    const long = { parts: [{ kind: 'plan', text }], chars: 128_000, tokens: 40_000 }
    const { user } = await open({ preview: request => fixtures.preview(request, long) })
    await user.click(button('Start fresh and execute…'))
    expect((await screen.findByRole('region', { name: 'First message' })).textContent === text).toBe(true)
    expect(screen.getByText(/32,000/)).toBeVisible()
  })

  test('that is too large for the one-click entry opens the dialog, which says so', async () => {
    const { user } = renderWithHost(
      <>
        <CardEntry sessionId="source" />
        <ExecutionDialog />
      </>,
      {
        replies: {
          status: () => fixtures.status(undefined, { oneClick: true }),
          execute: refuse({ code: 'plan-too-large', limit: 128_000, actual: 130_008 }),
        },
      },
    )
    await user.click(await screen.findByRole('button', { name: 'Approve plan and execute in a new session' }))
    expect(await screen.findByRole('alert')).toHaveTextContent('128,000')
  })
})

describe('nothing by accident', () => {
  test('opening focuses no control', async () => {
    const { user, requests } = await open()
    expect(screen.getByRole('dialog')).toContainElement(document.activeElement)
    expect(document.activeElement.tagName).toBe('DIV')
    await user.keyboard('{Enter} ')
    expect(requests('execute')).toEqual([])
  })

  test.each([{ repeat: true }, { isComposing: true }, { keyCode: 229 }])(
    'a key with %o neither closes nor presses',
    async how => {
      await open()
      fireEvent.keyDown(note(), { key: 'Escape', ...how })
      expect(screen.getByRole('dialog')).toBeVisible()
      const defaultAllowed = fireEvent.keyDown(button('Execute plan'), { key: 'Enter', ...how })
      expect(defaultAllowed).toBe(false)
    },
  )

  test('the second half of a double click elsewhere does nothing', async () => {
    const { user, requests } = await open()
    fireEvent.click(button('Execute plan'), { detail: 2 })
    fireEvent.mouseDown(screen.getByRole('dialog').parentElement, { detail: 2 })
    await user.click(note())
    expect(requests('execute')).toEqual([])
    fireEvent.mouseDown(screen.getByRole('dialog').parentElement, { detail: 1 })
    await closed()
  })

  test('a plan that is replaced while the dialog is open must be accepted first', async () => {
    const newer = { ...review, callId: 'call-2' }
    const dialog = vi
      .fn()
      .mockReturnValueOnce(fixtures.dialogData())
      .mockReturnValue(fixtures.dialogData({ review: newer }))
    const { user, requests, shared } = await open({ dialog })
    await act(() => refresh(shared.queryClient, { type: 'session-changed', sessionId: 'source' }))
    expect(await screen.findByRole('alert')).toHaveTextContent('The plan changed')
    expect(button('Execute plan')).toBeDisabled()
    await user.click(button('Continue with the new plan'))
    await user.click(button('Execute plan'))
    expect(requests('execute')).toMatchObject([{ review: newer }])
  })
})

describe('compaction', () => {
  async function failSummary() {
    const execute = vi
      .fn()
      .mockImplementationOnce(refuse({ code: 'summary-failed', detail: 'HTTP 429' }))
      .mockImplementation(never)
    const view = await open({ execute })
    await view.user.type(note(), 'Be quick')
    await view.user.click(button('Compact and execute'))
    expect(await screen.findByRole('alert')).toHaveTextContent('HTTP 429')
    return view
  }

  test.each([
    ['Retry compaction', { route: 'compact', mode: 'summary' }],
    ['Use Instant instead', { route: 'compact', mode: 'instant' }],
    ['Execute anyway', { route: 'in-place' }],
  ])('after a failure, %s keeps the other choices', async (name, way) => {
    const { user, requests } = await failSummary()
    await user.click(button(name))
    expect(requests('execute')[1]).toEqual({
      ...way,
      unedited: true,
      fileUnchanged: true,
      review,
      model: currentModel,
      note: 'Be quick',
      language: 'en',
      requestId,
    })
  })

  test('after a failure, Cancel closes and runs nothing', async () => {
    const { user, requests } = await failSummary()
    await user.click(button('Cancel'))
    await closed()
    expect(requests('execute')).toHaveLength(1)
  })

  test('closing cancels by a request of its own, and the dialog stays closed', async () => {
    const { promise, resolve } = Promise.withResolvers()
    const { user, requests, shared } = await open({
      execute: () => promise.then(refuse({ code: 'compaction-cancelled' })),
      cancel: () => (resolve(), { cancelled: true }),
    })
    await user.click(button('Compact and execute'))
    await screen.findByText('Compacting…')
    expect(screen.getByText(/Closing the dialog cancels it/)).toBeVisible()
    await user.keyboard('{Escape}')
    await waitFor(() => expect(shared.queryClient.isMutating()).toBe(0))
    expect(requests('cancel')).toEqual([{ review, requestId: requests('execute')[0].requestId }])
    expect(screen.queryByRole('dialog')).toBeNull()
  })
})

describe('a fresh session', () => {
  test('sends the options and digest of the message on screen, and opens the target', async () => {
    const { user, requests } = await open()
    await user.click(button('Start fresh and execute…'))
    await user.selectOptions(screen.getByLabelText('Agent preset'), 'Minimal mode')
    await user.click(await screen.findByRole('switch', { name: 'Runtime context' }))
    await user.click(screen.getByRole('checkbox', { name: 'What does this repository do?' }))
    fireEvent.change(note(), { target: { value: '<b>{{x}}</b>' } })
    expect(button('Start fresh and execute')).toBeDisabled()
    await waitFor(() => expect(button('Start fresh and execute')).toBeEnabled())

    const asked = requests('preview').at(-1)
    const shown = fixtures.preview(asked)
    expect(asked.options).toMatchObject({ preset: 'minimal', includeRuntimeContext: false, earlier: ['e2', 'e1'] })
    expect(screen.getByRole('region', { name: 'First message' }).textContent).toBe(
      shown.parts.map(({ text }) => text).join('\n\n'),
    )
    await user.click(button('Copy message'))
    expect(await navigator.clipboard.readText()).toBe(screen.getByRole('region', { name: 'First message' }).textContent)

    await confirmFresh(user)
    await closed()
    expect(requests('execute')).toEqual([
      {
        ...asked,
        route: 'fresh',
        model: currentModel,
        shown: shown.shown,
        requestId,
        unedited: true,
        fileUnchanged: true,
      },
    ])
    expect(requests('openSession')).toEqual(['target'])
  })

  test('shows the new preview when the host refuses a stale one', async () => {
    const preview = vi.fn(request => fixtures.preview(request))
    const execute = () => {
      preview.mockImplementation(request => fixtures.preview({ ...request, note: 'queued meanwhile' }))
      refuse({ code: 'preview-changed' })()
    }
    const { user } = await open({ preview, execute })
    await user.click(button('Start fresh and execute…'))
    await confirmFresh(user)
    expect(await screen.findByRole('alert')).toHaveTextContent('nothing was sent')
    expect(screen.getByRole('region', { name: 'First message' })).toHaveTextContent('queued meanwhile')
  })

  test('images block a text-only model until they are left out', async () => {
    const { user, requests } = await open({
      preview: request => fixtures.preview(request, { images: [{ id: 'i', name: 'error.png' }] }),
    })
    await user.click(button('Start fresh and execute…'))
    await screen.findByRole('img', { name: 'error.png' })
    expect(document.querySelector('[data-code=images-unsupported]')).toBeVisible()
    expect(button('Start fresh and execute')).toBeDisabled()
    await user.click(button('Leave the images out'))
    await confirmFresh(user)
    expect(requests('execute')).toMatchObject([{ options: { includeImages: false } }])
  })

  test('a hand-off that stalls offers Retry, even if the dialog was closed meanwhile', async () => {
    const failure = { code: 'create-failed', retryable: true }
    const dialog = vi.fn(() => fixtures.dialogData())
    const { promise, resolve } = Promise.withResolvers()
    const { user, requests } = await open({ dialog, execute: () => promise.then(refuse(failure)) })
    await user.click(button('Start fresh and execute…'))
    await confirmFresh(user)
    await user.click(button('Close'))
    dialog.mockReturnValue(fixtures.dialogData({ standing: { state: 'stalled', failure } }))
    resolve()
    await user.click(await screen.findByRole('button', { name: 'Retry' }))
    await closed()
    expect(requests('retry')).toEqual([{ review }])
    expect(requests('openSession')).toEqual(['target'])
  })

  test('says that the plan did start when only a side step failed', async () => {
    const execute = () => ({ route: 'fresh', sessionId: 'target', warnings: [{ code: 'goal-failed' }] })
    const { user } = await open(
      { execute },
      { services: { openSession: async () => refuse({ code: 'session-not-opened' })() } },
    )
    await user.click(button('Start fresh and execute…'))
    await confirmFresh(user)
    await screen.findByText('The plan was started in another session')
    expect([...document.querySelectorAll('[data-code]')].map(node => node.dataset.code)).toEqual([
      'goal-failed',
      'session-not-opened',
    ])
  })
})

test('the loser of a race is told where the plan runs', async () => {
  const dialog = vi
    .fn()
    .mockReturnValueOnce(fixtures.dialogData())
    .mockReturnValue(fixtures.dialogData({ standing: { state: 'executed', sessionId: 'target' } }))
  const { user, requests } = await open({ dialog, execute: refuse({ code: 'already-handled', sessionId: 'target' }) })
  await user.click(button('Execute plan'))
  expect(await screen.findByRole('alert')).toHaveTextContent('already handled')
  await user.click(button('Open the executing session'))
  await closed()
  expect(requests('openSession')).toEqual(['target'])
})

test('a lost connection keeps the choices and the note', async () => {
  const { user } = await open({ execute: () => Promise.reject(new Error('Failed to fetch')) })
  await user.type(note(), 'Be quick')
  await user.click(button('Execute plan'))
  expect(await screen.findByRole('alert')).toHaveTextContent('DSH did not answer')
  await waitFor(() => expect(button('Execute plan')).toBeEnabled())
  expect(note()).toHaveValue('Be quick')
})

test('the dialog names the files that Instant keeps and hides', async () => {
  const instantFiles = { kept: ['a.ts', '<b>.ts'], hidden: ['big.ts'] }
  const { user } = renderWithHost(<ExecutionDialog />, {
    dialog: { sessionId: 'source' },
    replies: { estimate: () => ({ ...fixtures.estimate, instantFiles }) },
  })
  await user.click(await screen.findByRole('radio', { name: 'Instant' }))
  expect(await screen.findByText('Instant keeps all that was read of a.ts, <b>.ts.')).toBeVisible()
  expect(screen.getByText(/^Instant hides all that was read of big\.ts\./)).toBeVisible()
  await user.click(screen.getByRole('radio', { name: 'Summary' }))
  expect(screen.queryByText(/^Instant (keeps|hides)/)).toBeNull()
})
