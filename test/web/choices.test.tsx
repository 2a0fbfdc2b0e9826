// The dialog runs what it shows.
import { screen, waitFor } from '@testing-library/react'
import { expect, test } from 'vitest'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { HeaderEntry } from '../../web/slots/HeaderEntry.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { never, refuse } from './stage.ts'
import stored from './stored-in-browser.json' with { type: 'json' }

const { review } = fixtures
const PRO = { provider: 'deepseek', model: 'deepseek-v4-pro', effort: 'high' }
const next = { ...review, callId: 'call-2', planHash: 'b'.repeat(64) }
const find = name => screen.findByRole('button', { name })
const chosenModel = () => screen.findByRole('option', { checked: true })

function load(plan = {}, replies = {}) {
  const data = fixtures.dialogData(plan)
  return renderWithHost(
    <>
      <HeaderEntry sessionId="source" running={false} cardReplaced={false} />
      <ExecutionDialog />
    </>,
    {
      dialog: { sessionId: 'source' },
      replies: { dialog: () => data, status: () => fixtures.status(undefined, { plan: data }), ...replies },
    },
  )
}

async function choosePro(plan, replies) {
  const view = load(plan, replies)
  await view.user.click(await screen.findByRole('option', { name: 'DeepSeek-V4-Pro' }))
  return view
}

test.each(['Retry compaction', 'Execute anyway'])(
  'after a reload in a summary that then fails, %s runs on the chosen model, which is named',
  async name => {
    const before = await choosePro({}, { execute: never })
    await before.user.click(await find('Compact and execute'))
    before.unmount()

    let data = fixtures.dialogData({ standing: { state: 'working', stage: 'compacting' } })
    const { user, requests } = load(
      {},
      {
        dialog: () => data,
        status: () => fixtures.status(undefined, { plan: data }),
        wait() {
          data = fixtures.dialogData()
          refuse({ code: 'summary-failed' })()
        },
      },
    )
    const button = await find(name)
    expect(screen.getByText('Runs on DeepSeek-V4-Pro · High')).toBeVisible()
    await user.click(button)
    expect(requests('execute')).toMatchObject([{ model: PRO }])
  },
)

test('what the user changed outlasts a reload, the rest follows the session, and all goes once the plan runs', async () => {
  const before = await choosePro()
  await before.user.click(await find('Start fresh and execute…'))
  await before.user.selectOptions(screen.getByLabelText('Agent preset'), 'Minimal mode')
  before.unmount()

  const [write, readOnly] = fixtures.dialogData().permissions
  const { user, requests } = load({ permissions: [readOnly, write] })
  await user.click(await find('Start fresh and execute…'))
  await waitFor(async () => expect(await find('Start fresh and execute')).toBeEnabled())
  await user.click(await find('Start fresh and execute'))
  expect(requests('execute')).toMatchObject([{ model: PRO, options: { preset: 'minimal', permission: 'read-only' } }])
  await waitFor(() => expect(localStorage).toHaveLength(0))
})

test.each([
  ['a new draft has them', { review: next, earlierDrafts: [review] }, 'DeepSeek-V4-Pro'],
  ['another plan does not', { review: next }, 'DeepSeek-V4-Flash'],
])("of a plan's choices, %s", async (_name, plan, model) => {
  ;(await choosePro()).unmount()
  load(plan)
  expect(await chosenModel()).toHaveTextContent(model)
})

test('a stored choice that no longer exists is named, and not sent', async () => {
  for (const [key, value] of Object.entries(stored[3])) localStorage.setItem(key, value)
  const { providers } = fixtures.catalog
  const { user, requests } = load({
    catalog: { providers: [{ ...providers[0], models: [fixtures.flash] }], failures: [] },
    presets: fixtures.dialogData().presets.slice(0, 1),
  })
  expect(await screen.findByText(/^No longer available/)).toHaveTextContent(/deepseek-v4-pro.*minimal/)
  await user.click(await find('Execute plan'))
  expect(requests('execute')).toMatchObject([{ model: fixtures.currentModel }])
})

test('a model that cannot take the images is offered only the ways that remove them', async () => {
  const { user } = await choosePro({ historyHasImages: true }, { execute: refuse({ code: 'summary-failed' }) })
  expect(await find('Execute plan')).toBeDisabled()
  await user.click(screen.getByRole('radio', { name: 'Instant' }))
  expect(await find('Compact and execute')).toBeDisabled()
  await user.click(screen.getByRole('radio', { name: 'Summary' }))
  await user.click(await find('Compact and execute'))
  await find('Retry compaction')
  expect(screen.queryByRole('button', { name: /Execute anyway|Use Instant/ })).toBeNull()
  expect(screen.getByText(/The history has images/)).toBeVisible()
})

test('with damaged storage, a plan that has no review offers no route', async () => {
  load({ storage: { code: 'storage-damaged' }, standing: { state: 'reopenable', turnRunning: false } })
  expect(await find('Execute plan')).toBeDisabled()
})

test('both Retry buttons name the model of the hand-off', async () => {
  load({ standing: { state: 'stalled', failure: { code: 'interrupted' } }, startsOn: { name: 'Acme Small' } })
  await waitFor(() => expect(screen.getAllByText('Runs on Acme Small')).toHaveLength(2))
})

test('the user switches to the other plan, which is then the one that runs', async () => {
  const answer = { review: next, title: 'Thoughts', origin: { kind: 'answer' } }
  let data = fixtures.dialogData({ otherPlan: answer })
  function choose() {
    data = fixtures.dialogData({ ...answer, otherPlan: fixtures.planStatus() })
    return null
  }
  const { user, requests } = load({}, { dialog: () => data, choose })
  await user.click(await find('Switch to the answer'))
  await find('Switch to the submitted plan')
  await waitFor(async () => expect(await find('Execute plan')).toBeEnabled())
  await user.click(await find('Execute plan'))
  expect([requests('choose'), requests('execute')]).toMatchObject([[{ review: next }], [{ review: next }]])
})
