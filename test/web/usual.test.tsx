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

function showCard({ remembered, oneClick = false, waiting, data, replies } = {}) {
  const choices = { ...fixtures.choices, model: PRO, preset: 'minimal', ...remembered }
  const plan = { ...fixtures.planStatus(), waiting }
  const usual = { choices, modelName: 'DeepSeek-V4-Pro' }
  const view = renderWithHost(
    <>
      <CardEntry sessionId="source" />
      <ExecutionDialog />
    </>,
    {
      replies: {
        status: () => fixtures.status(undefined, { plan, oneClick, usual }),
        dialog: () => fixtures.dialogData({ waiting, initial: choices, remembered: { choices, gone: [] }, ...data }),
        ...replies,
      },
    },
  )
  return { ...view, click: async () => view.user.click(await find(/^Execute on V4-Pro/)) }
}

const idle = { estimate: () => ({ ...estimate, instant: estimate.inPlace }) }
const instant = { route: 'compact', compactionMode: 'instant' }

test.each([
  ['choices that name no route run in place', {}, { route: 'in-place' }],
  ['the way of compacting is kept', { remembered: instant }, { route: 'compact', mode: 'instant' }],
  ['Instant is passed over when it would hide nothing', { remembered: instant, replies: idle }, { route: 'in-place' }],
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
