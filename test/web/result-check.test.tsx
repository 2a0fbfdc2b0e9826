// Every route runs the check that is on screen, and no other.
import { screen, waitFor, within } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { CardEntry } from '../../web/slots/CardEntry.tsx'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import * as fixtures from './fixtures.ts'
import { leftOff, tried } from './phase-fixtures.ts'
import { renderWithHost } from './render.tsx'
import { never } from './stage.ts'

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

const usual = { choices: fixtures.choices, modelName: 'DeepSeek-V4-Pro' }

test.each([
  ['Approve plan and execute in a new session', { oneClick: true }],
  ['Execute on V4-Pro', { usual }],
])('"%s" shows the check and what is left off, and sends the check', async (name, status) => {
  const { sentBy } = show({ ...CHECKED, leftOff: leftOff.slice(0, 1) }, { status })
  expect(await button(name)).toHaveAccessibleDescription(/checks the result with npm test.*spotlessApply Left off/)
  expect((await sentBy(name)).checks).toEqual(['npm test'])
})

test('one click follows what the user did to the check in the dialog', async () => {
  const { user, click, sentBy } = show(CHECKED, { status: { usual } })
  await click('Execution options')
  await user.click(await toggle())
  await click('Close')
  expect(await button('Execute on V4-Pro')).not.toHaveAccessibleDescription(/npm test/)
  expect((await sentBy('Execute on V4-Pro')).checks).toBeUndefined()
})

test('a check that does not fit the card is shown in the dialog first', async () => {
  const check = 'make a\nmake b\nmake c\nmake d\nmake e'
  const { click, requests } = show({ check }, { status: { usual } })
  await click('Execute on V4-Pro…')
  expect(await field()).toHaveValue(check)
  expect(requests('execute')).toEqual([])
})

const trying = { 'start.try': ({ command }) => tried.find(one => one.command === command).trial }

test('a trial says what became of each command, and goes on after a failure', async () => {
  const { click } = show({ check: tried.map(({ command }) => command).join('\n---\n') }, { replies: trying })
  await click('Try the checks')
  await screen.findByText('No tests ran')
  const rows = within(screen.getByRole('list', { name: 'What the checks do now' })).getAllByRole('listitem')
  expect(rows.map(({ textContent }) => textContent)).toEqual([
    'Passesnpm run lint',
    expect.stringMatching(/^Fails nownpm test.*exit code 1.*not ok 2 - <b>商店<\/b>$/),
    expect.stringMatching(/^Missingpytest/),
    expect.stringMatching(/^Times outmake e2e.*600 s/),
    'No tests rango test',
  ])
})

test.each([
  ['the same command and permission', async () => {}, ['trial of npm test']],
  ['another command', async user => user.type(await field(), ' x'), undefined],
  ['another permission', user => user.selectOptions(screen.getByLabelText('Permission'), 'read-only'), undefined],
])('a trial is shown and named only for what it tried: %s', async (_, change, trials) => {
  const { user, click, sentBy } = show(CHECKED, { replies: trying })
  await click('Try the checks')
  await screen.findByText('Fails now')
  await click('Start fresh and execute…')
  await screen.findByText('Fails now')
  await change(user)
  expect(screen.queryAllByText('Fails now')).toHaveLength(trials ? 1 : 0)
  expect((await sentBy('Start fresh and execute')).trials).toEqual(trials)
})

test.each(['Stop trying', 'Close', 'Start fresh and execute…'])('"%s" ends a trial', async name => {
  const { click, shared } = show(CHECKED, { replies: { 'start.try': never } })
  const call = vi.spyOn(shared.host, 'call')
  await click('Try the checks')
  await screen.findByText('Trying…')
  const signal = call.mock.calls.find(([endpoint]) => endpoint === 'start.try')[2]
  expect(signal.aborted).toBe(false)
  await click(name)
  expect([signal.aborted, screen.queryByText('Trying…')]).toEqual([true, null])
})
