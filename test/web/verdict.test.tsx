import { act, screen, waitFor, within } from '@testing-library/react'
import { afterEach, expect, test, vi } from 'vitest'
import { RunRow } from '../../web/components/plans/RunRow.tsx'
import { RunChip } from '../../web/components/runs/RunChip.tsx'
import { createI18n } from '../../web/i18n.ts'
import { consent } from '../../web/news/consent.ts'
import { notify } from '../../web/news/notify.ts'
import { PlanTab } from '../../web/slots/PlanTab.tsx'
import * as changed from './change-fixtures.ts'
import * as checks from './check-fixtures.ts'
import { listed } from './plans-fixtures.ts'
import { renderWithHost } from './render.tsx'
import * as runs from './run-fixtures.ts'

const button = (name, scope = screen) => scope.findByRole('button', { name })
const markIn = element => element.querySelector('[data-mark]').dataset.mark
const isOpen = row => row.querySelector('[aria-expanded]').ariaExpanded === 'true'

async function showTab(run, replies?) {
  const view = renderWithHost(<PlanTab sessionId="source" />, { replies: { ...runs.replies([run]), ...replies } })
  await screen.findByRole('heading', { level: 2 })
  const rows = [...view.container.querySelectorAll<HTMLElement>('li[data-state]')]
  return { ...view, rows, callout: view.container.querySelector<HTMLElement>('[data-callout]')! }
}

afterEach(() => {
  vi.unstubAllGlobals()
  vi.restoreAllMocks()
})

test.each([
  [true, undefined, 'done', 'Every phase passed its check on these files'],
  [false, undefined, 'done', 'The check passed on these files'],
  [true, { unchecked: 1, testsChanged: 2 }, 'warning', '1 phase not checked · 2 tests changed'],
  [true, { changed: true, noTests: 2 }, 'warning', 'Changed since the check · No tests ran in 2 phases'],
  [true, { failed: 2, outdated: 1 }, 'warning', '2 phases failed their checks · 1 phase passed only on earlier files'],
  [false, { unchecked: 1 }, 'warning', 'Not checked'],
  [true, { isChecking: true, failed: 1 }, 'busy', 'Checking…'],
])('with phases %s and %j, every place is %s and says “%s”', async (phased, shortfalls, mark, words) => {
  const run = { ...checks.green, phased, verdict: runs.verdict(shortfalls) }
  const { callout } = await showTab(run)
  const chip = renderWithHost(<RunChip run={run} onShowTab={() => {}} />).container
  const row = renderWithHost(<RunRow run={listed(1, run)} onOpen={() => {}} />).container
  const told = []
  vi.stubGlobal(
    'Notification',
    class extends EventTarget {
      constructor(_title, { body }) {
        super()
        told.push(...body.split('\n'))
      }
    },
  )
  vi.spyOn(consent, 'getSnapshot').mockReturnValue('on')
  notify(createI18n('en'), listed(1, run), () => {})

  expect(within(callout).getByRole('status').textContent).toBe(words)
  expect(within(row).getByText(words)).toBeVisible()
  expect(chip.querySelector('button').title.split('\n')).toContain(words)
  expect(told).toContain(words)
  expect([callout, chip, row].map(markIn)).toEqual([mark, mark, mark])
})

test.each([
  ['testsUnseen', 'a change to its tests would not have been noticed'],
  ['filesUnseen', 'edits made outside DSH since the check are not seen'],
])('a pass says what would not have been seen: %s', async (name, words) => {
  const { callout } = await showTab({ ...checks.green, verdict: { ...runs.verdict(), [name]: true } })
  expect(callout).toHaveTextContent(words)
})

test.each([
  ['changedSince', checks.changedSince, true],
  ['finalFailed', checks.finalFailed, true],
  ['amber', checks.amber, false],
  ['green', checks.green, false],
])('Check again is the main action only where it could help: %s', async (_, run, helps) => {
  const { callout } = await showTab(run)
  const names = within(callout)
    .getAllByRole('button')
    .map(({ textContent }) => textContent)
  expect(names.indexOf('Check again')).toBe(helps ? 0 : -1)
})

test('a phase that is done is one line unless it needs a look, and is green only if it passed', async () => {
  const { rows, user } = await showTab(checks.amber)
  expect(rows.map(isOpen)).toEqual([false, true, false])
  expect(rows.map(markIn)).toEqual(['warning', 'warning', 'done'])
  expect(rows[0].textContent).toBe('1/3 Retry in the clientNot checkedDone')
  await user.click(await button(/^2\/3/))
  expect(rows[1]).toHaveTextContent(/queueCheck passedTests changedDone$/)
})

test('a row does not fold under the user when its check passes', async () => {
  let run = checks.failedSince
  const { rows, user, shared } = await showTab(run, { runs: () => runs.page([run]) })
  await user.click(await button('Run check'))
  run = checks.green
  await act(() => shared.queryClient.invalidateQueries())
  await waitFor(() => expect(rows[1]).toHaveTextContent('Check passed'))
  expect(rows.map(isOpen)).toEqual([false, true, false])
})

test('a final check that failed shows its output, and the row whose check it broke says so', async () => {
  const { rows } = await showTab(checks.finalFailed)
  expect(screen.getByRole('group', { name: 'Final check' })).toHaveTextContent(/Check failed.*expected 4 to be 5/)
  expect(rows[1]).toHaveTextContent('Failed in a later check')
  expect(rows[1]).not.toHaveTextContent('Check passed')
})

test('changed tests come first on their row and only once, and can be accepted', async () => {
  const phases = [null, changed.changes(changed.edited, ...checks.testFiles), null]
  const { rows, user, requests } = await showTab(checks.testsHeld, {
    'run.files': () => ({ ...changed.files, phases }),
  })
  await button('src/upload.ts', within(rows[1]))
  expect(
    within(rows[1])
      .getAllByRole('listitem')
      .map(({ textContent }) => textContent),
  ).toEqual([
    'test/重试 <b>.test.ts Test skipped +1 −1',
    'package.json Changes what the check runs +1 −1',
    expect.stringContaining('src/upload.ts'),
  ])
  await user.click(await button('Accept and go on'))
  await waitFor(() => expect(requests('run.acceptTests')).toEqual([{ run: runs.ref, position: 1 }]))
})

test('a row with no check names the plan’s own, and no command that the plan did not call a check', async () => {
  const leftOff = [
    { command: 'eslint --fix .', reason: 'changes-files' },
    { command: 'make docs', reason: 'unlabelled' },
  ]
  const { user } = await showTab(checks.amber, { 'run.checkOffer': () => ({ command: 'npm test', leftOff }) })
  await user.click(await button(/^1\/3/))
  expect(await screen.findByText(/own check was left off/)).toHaveTextContent(/: npm test · eslint --fix \.$/)
})

test('the main action is Review changes, and Commit once those have been seen', async () => {
  const { callout, user } = await showTab(checks.green)
  const main = () => callout.querySelector('button[class*=primary]')
  expect(main()).toHaveTextContent('Review changes')
  await user.click(main())
  await user.keyboard('{Escape}')
  expect(main()).toHaveTextContent('Commit…')
})
