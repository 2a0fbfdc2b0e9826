// Every route runs the check that is on screen, and no other.
import { screen, waitFor } from '@testing-library/react'
import { expect, test } from 'vitest'
import { CardEntry } from '../../web/slots/CardEntry.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import * as fixtures from './fixtures.ts'
import { leftOff } from './phase-fixtures.ts'
import { renderWithHost } from './render.tsx'

const button = name => screen.findByRole('button', { name })
const toggle = () => screen.findByRole('switch', { name: 'Check the result' })
const field = () => screen.findByRole('textbox', { name: 'Check for the whole plan' })
const CHECKED = { check: 'npm test' }
const WAYS = [[['Execute plan']], [['Compact and execute']], [['Start fresh and execute…', 'Start fresh and execute']]]

function show(proposal, { status, replies } = {}) {
  const stage = renderWithHost(
    <>
      <CardEntry sessionId="source" />
      <ExecutionDialog />
    </>,
    {
      dialog: status ? undefined : { sessionId: 'source' },
      replies: {
        status: () => fixtures.status(undefined, { proposal, ...status }),
        dialog: () => fixtures.dialogData({ proposal }),
        preview: request => fixtures.preview(request, { phases: { found: [], proposal, obstacle: null } }),
        ...replies,
      },
    },
  )
  async function click(...names) {
    for (const name of names) {
      await waitFor(async () => expect(await button(name)).toBeEnabled())
      await stage.user.click(await button(name))
    }
  }
  async function sentBy(...names) {
    await click(...names)
    await waitFor(() => expect(stage.requests('execute')).toHaveLength(1))
    return stage.requests('execute')[0]
  }
  return { ...stage, click, sentBy }
}

test.each(WAYS)("%j takes the plan's check, as the user corrected it", async way => {
  const { user, sentBy } = show(CHECKED)
  expect(await toggle()).toBeChecked()
  await user.type(await field(), ' 商店')
  expect((await sentBy(...way)).checks).toEqual(['npm test 商店'])
})

test.each(WAYS)('%j takes none once it is switched off', async way => {
  const { user, sentBy } = show(CHECKED)
  await user.click(await toggle())
  expect((await sentBy(...way)).checks).toBeUndefined()
})

test('a plan without a check can be given one', async () => {
  const { user, sentBy } = show({})
  expect(await toggle()).not.toBeChecked()
  await user.click(await toggle())
  await user.type(await field(), 'make')
  expect((await sentBy('Execute plan')).checks).toEqual(['make'])
})

test.each([
  [[], undefined],
  [['Use anyway: ./gradlew spotlessApply'], ['./gradlew spotlessApply']],
])("a plan's only check is in view while it is left off (%j)", async (clicks, checks) => {
  const { sentBy } = show({ leftOff: leftOff.slice(0, 1) })
  expect(await toggle()).not.toBeChecked()
  expect(await field()).toHaveAccessibleDescription(/spotlessApply Left off: it seems to change files/)
  expect((await sentBy(...clicks, 'Execute plan')).checks).toEqual(checks)
})
