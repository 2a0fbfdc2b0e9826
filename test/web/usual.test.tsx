import { screen, waitFor } from '@testing-library/react'
import { expect, test } from 'vitest'
import { CardEntry } from '../../web/slots/CardEntry.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import * as fixtures from './fixtures.ts'
import { renderWithHost } from './render.tsx'
import { refuse } from './stage.ts'

const { review, estimate } = fixtures
const PRO = { provider: 'deepseek', model: 'deepseek-v4-pro', effort: 'max' }
const find = name => screen.findByRole('button', { name })

function showCard({ remembered, oneClick = false, waiting, initial, data, replies } = {}) {
  const choices = { ...fixtures.choices, model: PRO, preset: 'minimal', ...remembered }
  const plan = { ...fixtures.planStatus(), waiting }
  const usual = {
    choices,
    modelName: 'DeepSeek-V4-Pro',
    permission: remembered?.route === 'fresh' ? (initial?.permission.id ?? 'workspace-write') : undefined,
  }
  const view = renderWithHost(
    <>
      <CardEntry sessionId="source" />
      <ExecutionDialog />
    </>,
    {
      replies: {
        status: () => fixtures.status(undefined, { plan, oneClick, usual }),
        dialog: () =>
          fixtures.dialogData({
            waiting,
            initial: { ...choices, ...initial },
            remembered: { choices, gone: [] },
            ...data,
          }),
        ...replies,
      },
    },
  )
  return { ...view, click: async () => view.user.click(await find(/^Execute on V4-Pro/)) }
}

const idle = { estimate: () => ({ ...estimate, instant: estimate.inPlace }) }
const short = { estimate: () => ({ ...estimate, summaryGuess: estimate.basis.inPlace.rewritten }) }
const readOnly = { permission: { id: 'read-only', sandbox: 'read-only', approval: 'ask' } }
const instant = { route: 'compact', compactionMode: 'instant' }

test.each([
  ['choices that name no route run in place', {}, { route: 'in-place' }],
  ['the way of compacting is kept', { remembered: instant }, { route: 'compact', mode: 'instant' }],
  ['Instant is passed over when it would hide nothing', { remembered: instant, replies: idle }, { route: 'in-place' }],
  [
    'so is Summary when the history is short',
    { remembered: { route: 'compact' }, replies: short },
    { route: 'in-place' },
  ],
  ['a Summary may turn out no shorter', { remembered: { route: 'compact' } }, { mode: 'summary', orInPlace: true }],
  [
    'a fresh session gets the narrower permission and the switches',
    { remembered: { route: 'fresh', switches: { unlimitedBudget: false } }, initial: readOnly, oneClick: true },
    { options: { permission: 'read-only', unlimitedBudget: false } },
  ],
  ['the edit goes along', { waiting: { revision: 'b'.repeat(64), comments: 0 } }, { revision: 'b'.repeat(64) }],
  [
    'a fresh session starts at once if the user does without previews',
    { remembered: { route: 'fresh' }, oneClick: true },
    { route: 'fresh', options: { preset: 'minimal' } },
  ],
])('%s', async (_name, card, request) => {
  const { click, requests } = showCard(card)
  await click()
  await waitFor(() => expect(requests('execute')).toMatchObject([{ review, model: PRO, ...request }]))
})

test('the remembered choices take the place of "Approve in new session", and say what they are', async () => {
  showCard({ remembered: instant, oneClick: true })
  expect(await find('Execute on V4-Pro')).toHaveAccessibleDescription(
    'Runs on DeepSeek-V4-Pro · Max · After compaction',
  )
  expect(screen.getAllByRole('button')).toHaveLength(2)
})

test('a fresh session shows its first message first', async () => {
  const { user, requests } = showCard({ remembered: { route: 'fresh' } })
  await user.click(await find('Execute on V4-Pro…'))
  await screen.findByRole('region', { name: 'First message' })
  expect(requests('preview')[0].options.preset).toBe('minimal')
  expect(requests('execute')).toEqual([])
})

test('the button names the permission, and the preview opens on it', async () => {
  const { click } = showCard({ remembered: { route: 'fresh' }, initial: readOnly })
  expect(await find('Execute on V4-Pro…')).toHaveAccessibleDescription(/Fresh session · Read Only$/)
  await click()
  expect(await screen.findByLabelText('Permission')).toHaveValue('read-only')
})

test('a fresh start that was remembered without its permission never skips the preview', async () => {
  const { click, requests } = showCard({ remembered: { route: 'fresh', permissionUnknown: true }, oneClick: true })
  await click()
  await screen.findByText(/remembered these choices without the permission/)
  expect(requests('execute')).toEqual([])
})

async function tickRemember(data) {
  const view = showCard({ data })
  await view.user.click(await find('Execution options'))
  await view.user.click(await screen.findByRole('checkbox', { name: 'Use these choices next time' }))
  return view
}
const nothingRemembered = { initial: fixtures.choices, remembered: null }

test.each([
  ['Execute plan', nothingRemembered, { route: 'in-place', preset: null }],
  ['Compact and execute', nothingRemembered, { route: 'compact', preset: null, compactionMode: 'summary' }],
  ['Execute plan', {}, { route: 'in-place', preset: 'minimal', compactionMode: 'summary', model: PRO }],
])('%s remembers only what was chosen, now or before (%#)', async (button, data, remembered) => {
  const { user, requests } = await tickRemember(data)
  await user.click(await find(button))
  expect(requests('execute')[0].remember).toEqual({ model: fixtures.currentModel, ...remembered })
})

test('a fresh start remembers the preset and the switch that were changed', async () => {
  const { user, requests } = await tickRemember(nothingRemembered)
  await user.click(await find('Start fresh and execute…'))
  await user.selectOptions(screen.getByLabelText('Agent preset'), 'minimal')
  await user.click(screen.getByRole('switch', { name: 'Unlimited token budget reminder' }))
  const confirm = await find('Start fresh and execute')
  await waitFor(() => expect(confirm).toBeEnabled())
  await user.click(confirm)
  const chosen = { route: 'fresh', preset: 'minimal', switches: { unlimitedBudget: false } }
  expect(requests('execute')[0].remember).toEqual({ model: fixtures.currentModel, ...chosen })
})

const revising = change => ({ data: { revising: { ...fixtures.dialogData().revising, ...change } } })
const earlierRevision = { hash: 'c'.repeat(64), title: 'Mine', text: '# Mine' }

test.each([
  ['unsent comments', { waiting: { comments: 1 } }],
  ['an edit of an earlier draft', revising({ earlierRevision })],
  ['a named file that has changed', revising({ stale: [{ path: 'src/upload.ts', deleted: false }] })],
  ['a text that has run already', { data: { ranBefore: { sessionId: 'target' } } }],
  ['images that the model cannot take', { data: { historyHasImages: true } }],
  ['a history that does not fit', { remembered: { model: { provider: 'acme', model: 'acme-small' } } }],
  ['a model that has gone since', { data: { catalog: { providers: [], failures: [] } } }],
  [
    'a way of compacting that this session lacks',
    { remembered: { route: 'compact' }, data: { unavailable: [{ feature: 'summary', missing: 'compaction' }] } },
  ],
  [
    'a permission other than the one on the button',
    {
      remembered: { route: 'fresh' },
      oneClick: true,
      data: { permissions: fixtures.dialogData().permissions.slice(2) },
    },
  ],
  ['a failed estimate', { replies: { estimate: refuse({ code: 'internal' }) } }],
])('the dialog opens instead for %s', async (_name, card) => {
  const { click, requests } = showCard(card)
  await click()
  await find('Execute plan')
  expect(requests('execute')).toEqual([])
})

test('the entry goes while another model is chosen in the dialog', async () => {
  const { user } = showCard()
  await find('Execute on V4-Pro')
  await user.click(await find('Execution options'))
  await user.click(await screen.findByRole('option', { name: 'Acme Small' }))
  await user.keyboard('{Escape}')
  await find('Execution options')
  expect(screen.getAllByRole('button')).toHaveLength(1)
})

test('a key opens the dialog, which says that it is loading until the host answers', async () => {
  const { promise, resolve } = Promise.withResolvers()
  const { user } = showCard({ replies: { dialog: () => promise } })
  const options = await find('Execution options')
  options.focus()
  await user.keyboard('{Enter}')
  await screen.findByText('Loading…')
  resolve(fixtures.dialogData())
  await find('Execute plan')
})
