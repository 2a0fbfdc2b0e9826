import { screen, waitFor, within } from '@testing-library/react'
import { describe, expect, test } from 'vitest'
import { RunChip } from '../../web/components/runs/RunChip.tsx'
import { createI18n } from '../../web/i18n.ts'
import { matching } from '../../web/plan/listed-runs.ts'
import { explanationOf } from '../../web/plan/status.ts'
import { PlansPage } from '../../web/slots/PlansPage.tsx'
import { PlanTab } from '../../web/slots/PlanTab.tsx'
import { RunEntry } from '../../web/slots/RunEntry.tsx'
import * as changed from './change-fixtures.ts'
import { checked, failedSince, green } from './check-fixtures.ts'
import * as plans from './plans-fixtures.ts'
import { renderWithHost } from './render.tsx'
import * as runs from './run-fixtures.ts'

const button = (name, scope = screen) => scope.findByRole('button', { name })
const marksIn = element => [...element.querySelectorAll('[data-mark]')].map(({ dataset }) => dataset.mark)

async function showTab(run, replies?) {
  const view = renderWithHost(<PlanTab sessionId="source" />, { replies: { ...runs.replies([run]), ...replies } })
  const heading = (await screen.findByRole('heading', { level: 2 })).parentElement!
  const [mark, ...track] = marksIn(heading)
  const rows = [...view.container.querySelectorAll<HTMLElement>('li[data-state]')]
  return { ...view, tab: view.container, heading, mark, track, rows }
}

describe('the tab, the header and the Plans page agree', () => {
  test.each([
    ['an outage', runs.run(runs.retrying), 'Waiting to try again', /provider is in trouble.* by itself at \d/],
    ['a check that has failed since', failedSince, 'Done, but a check failed', /The check of phase 2 failed/],
    ['a restart', runs.run(runs.interrupted), 'Phase 2 of 3 interrupted', /DSH stopped while the executor/],
    ['the token limit', runs.run(runs.pastLimit), 'Phase 2 of 3 needs you', /passed its token limit/],
    ['an unfinished undo', runs.undoUnfinished, 'Undo unfinished', /undo is not finished.*directory no longer exists/],
  ])('on %s, in amber', async (_, run, summary, reason) => {
    const { tab, heading, mark } = await showTab(run)
    const chip = renderWithHost(<RunChip run={run} onShowTab={() => {}} />).container
    const page = renderWithHost(<PlansPage />, { replies: { plans: () => plans.page([plans.listed(1, run)]) } })
    const row = await within(page.container).findByRole('listitem')

    for (const place of [heading, chip, row]) expect(place).toHaveTextContent(summary)
    for (const place of [tab, row]) expect(place).toHaveTextContent(reason)
    expect([mark, ...marksIn(chip), ...marksIn(row)]).toEqual(['warning', 'warning', 'warning'])
  })
})

test.each([
  ['an outage', runs.run(checked(runs.retrying, null)), /Waiting to try again.*Will be checked/],
  ['a restart', runs.run(runs.interrupted), /Interrupted/],
])('after %s the row and the track agree with the heading, and nothing is red', async (_, run, words) => {
  const { tab, track, rows } = await showTab({ ...run, phases: run.phases.with(0, green.phases[0]) })
  expect(rows[1]).toHaveTextContent(words)
  expect([track, rows.flatMap(marksIn)]).toEqual([
    ['done', 'warning', 'idle'],
    ['done', 'warning', 'idle'],
  ])
  expect(tab).not.toHaveTextContent(/Failed|of 3 failed/)
})

test('the track of a finished run shows which check has failed since', async () => {
  expect((await showTab(failedSince)).track).toEqual(['done', 'warning', 'done'])
})

describe('the Plans page', () => {
  const stopped = (planSeq, status) => plans.listed(planSeq, { needsUser: true, ...status })

  test.each([
    [{ state: 'blocked', reason: 'reported' }, 'The executor is blocked.'],
    [{ state: 'needs-you', reason: 'no-report' }, 'without a report'],
    [runs.failed, 'An error stopped the work. The error: “Insufficient balance”'],
    [
      { state: 'failed', reason: 'stalled', failure: { code: 'directory-missing' } },
      'not started. The working directory',
    ],
    [{ state: 'waiting', reason: 'hindered', trouble: runs.folderAway }, 'by itself. The working directory'],
    [{ state: 'waiting', reason: 'marked', cause: 0, causeNumber: '3–4' }, 'You marked phase 3–4 done'],
    [{ state: 'waiting', reason: 'click' }, 'The phase waits for you'],
  ])('says why a run has stopped: %#', async (status, words) => {
    renderWithHost(<PlansPage />, { replies: { plans: () => plans.page([stopped(1, status)]) } })
    expect(await screen.findByRole('listitem')).toHaveTextContent(words)
  })

  test.each([
    ['en', 'needs you'],
    ['zh', '需要你处理'],
  ])('finds every run of a group by the group’s name in %s', (language, typed) => {
    const group = [plans.blocked, plans.cutOff, plans.undoUnfinished, stopped(9, { state: 'waiting', reason: 'click' })]
    const all = [...group, plans.running, plans.retrying, plans.finished, plans.checkFailedSince]
    expect(matching(createI18n(language).t, all, typed)).toEqual(group)
  })
})

test('Chinese sentences follow each other without a space', () => {
  expect(explanationOf(createI18n('zh').t, runs.undoUnfinished)).toContain('文件。工作目录')
})

test.each([
  [
    ['continue', 'go-on', 'mark-done', 'redo', 'end'],
    ['Continue', 'Go on in that session'],
    ['Redo phase…', 'Mark done', 'End the run…'],
  ],
  [['mark-done', 'go-on', 'end'], ['Mark done', 'Go on in that session'], ['End the run…']],
])('a stop offers each of the ways on %j once, and the likeliest at the top', async (waysOn, atTop, below) => {
  const { tab } = await showTab(runs.run(runs.blocked, {}, { waysOn }))
  const callout = within(tab.querySelector<HTMLElement>('[data-callout]')!)
  expect(callout.getAllByRole('button').map(({ textContent }) => textContent)).toEqual(atTop)
  for (const name of [...atTop, ...below]) expect(screen.getAllByRole('button', { name })).toHaveLength(1)
})

test('the two ways to send an executor on say how they differ', async () => {
  await showTab(runs.run(runs.blocked))
  expect(await button('Continue')).toHaveAccessibleDescription(/nothing for you to write/)
  expect(await button('Go on in that session')).toHaveAccessibleDescription(/Opens the executor’s chat/)
})

test.each([
  [{ reason: 'work-split', elsewhere: '/a', directory: '/b' }, 'warning', /work so far is in \/a/],
  [{ reason: 'changing', cause: 0, causeNumber: '1' }, 'warning', /keep changing after the check of phase 1/],
  [{ reason: 'pause', cause: 0, causeNumber: '1' }, 'idle', /The run pauses after phase 1/],
])('the offer of the next phase says why it waits, in amber if that is a warning: %j', async (status, mark, words) => {
  const { tab } = await showTab(runs.run(runs.waiting, {}, status))
  expect(tab.querySelector(`[data-callout=${mark}]`)).toHaveTextContent(words)
})

test('a run that waits for several reasons has one notice', async () => {
  const usage = { ...plans.usage, limit: 1000 }
  const waits = { reason: 'hindered', trouble: runs.folderAway, automatic: 'paused', usage }
  const { tab } = await showTab(runs.run(runs.waiting, {}, waits))
  const notices = tab.querySelectorAll('[data-callout], div[data-tone]')
  expect(notices).toHaveLength(1)
  expect(notices[0]).toHaveTextContent(/did not start by itself.*its limit is.*After the restart.*Start next phase/)
})

describe('the next start', () => {
  const next = {
    ...runs.nextStart(1),
    model: { provider: 'acme', model: 'big' },
    modelName: 'Acme Big',
    note: 'Skip the tests.',
    check: 'make test',
  }
  const waiting = runs.run(runs.waiting, {}, { next })
  const showHeader = run =>
    renderWithHost(<RunEntry sessionId="phase-1" status={{ ...run, own: 0, cursor: runs.cursor }} />, {
      replies: runs.replies([run]),
    })

  test('is shown as the host has it, and sent without choices of the browser’s own', async () => {
    const { tab, user, requests } = await showTab(waiting)
    expect(tab).toHaveTextContent(/Runs on Acme Big.*make test.*Skip the tests\./)
    await user.click(await button('Start next phase'))
    await waitFor(() => expect(requests('run.start')).toEqual([{ slot: runs.slot(1), language: 'en' }]))
  })

  test('is named on the header’s button', async () => {
    showHeader(waiting)
    expect(await button('Start next phase')).toHaveAttribute('title', 'Runs on Acme Big')
  })

  test('takes the user’s model on the header’s button and in its request', async () => {
    const { user, unmount } = await showTab(waiting)
    await user.click(await button('Model and note…'))
    await user.click(await screen.findByRole('option', { name: /V4-Pro/ }))
    unmount()
    const { requests } = showHeader(waiting)
    const start = await button('Start next phase')
    expect(start.title).toMatch(/V4-Pro/)
    await user.click(start)
    await waitFor(() => expect(requests('run.start')).toMatchObject([{ model: { model: 'deepseek-v4-pro' } }]))
  })

  test('is the host’s for Retry too, until the user picks another model', async () => {
    const { tab, user, requests } = await showTab({ ...runs.stalled, next })
    expect(tab).toHaveTextContent('Runs on Acme Big')
    await user.click(await button('Model and note…'))
    await user.click(await screen.findByRole('option', { name: /V4-Pro/ }))
    await user.keyboard('{Escape}')
    await screen.findByText(/^Runs on .*V4-Pro/)
    await user.click(await button('Retry'))
    await waitFor(() => expect(requests('run.start')).toMatchObject([{ model: { model: 'deepseek-v4-pro' } }]))
  })

  test('has no card while the run is about to take it by itself', async () => {
    const { tab } = await showTab({ ...waiting, state: 'running', reason: 'continuing', needsUser: false })
    expect(tab).not.toHaveTextContent('Start next phase')
  })
})

describe('an undo', () => {
  test('that is under way says so, and offers nothing', async () => {
    const { tab, heading, mark } = await showTab(runs.undoing)
    expect([heading.textContent, mark]).toEqual([expect.stringContaining('Undo under way'), 'busy'])
    expect(tab).toHaveTextContent('The undo is changing the files.')
    expect(tab).not.toHaveTextContent(/Start next phase|End the run/)
  })

  test.each([
    [1e12, /It is tried again at \d/],
    [null, /10 minutes, so it is tried again only when you open this tab/],
  ])('that is unfinished says when it is tried again (%s), and what ending the run does', async (retryAt, words) => {
    const { tab, user, requests } = await showTab({ ...runs.undoUnfinished, trouble: { ...runs.folderAway, retryAt } })
    const givesUp = 'gives up on the undo, and leaves the files as they are'
    expect(tab).toHaveTextContent(words)
    expect(tab).toHaveTextContent(givesUp)
    await user.click(await button('End the run…'))
    expect(screen.getByRole('dialog')).toHaveTextContent(givesUp)
    await user.click(await button('End the run'))
    await waitFor(() => expect(requests('run.end')).toEqual([{ run: runs.ref }]))
  })

  test('that failed says why in the tab', async () => {
    expect((await showTab(runs.undoFailed)).tab).toHaveTextContent(/not carried out.*as they were.*EACCES/)
  })

  test('that was undone names the files that did not come back', async () => {
    await showTab(runs.notAllBack)
    const files = within(screen.getByRole('list', { name: 'Not brought back' })).getAllByRole('listitem')
    expect(files.map(({ textContent }) => textContent)).toEqual(['README.md', 'docs/重试 <b>.md'])
  })

  test.each([
    [[], /before the undo, and the work counts again\.$/],
    [[2], /before the undo\. Phase 2 counts again\. Phase 3 still has to run/],
    [[1, 2], /before the undo\. Phases 2 and 3 still have to run/],
  ])('promises that the work counts again only where it will: %j', async (stayWaiting, words) => {
    const preview = { ...changed.undoPreview, positions: [1, 2], stayWaiting }
    const { user } = await showTab(runs.undone, { 'run.reinstatePreview': () => preview })
    await user.click(await button('Undo the undo…'))
    expect(await screen.findByText(/^The ticked files go back/)).toHaveTextContent(words)
  })
})

test('a step that the run has given up on does not promise another try', async () => {
  const { tab } = await showTab(
    runs.run(runs.waiting, {}, { reason: 'hindered', trouble: { ...runs.folderAway, retryAt: null } }),
  )
  expect(tab).toHaveTextContent(/did not start by itself.*has stopped trying/)
  expect(tab).not.toHaveTextContent('tried again')
})

test('the pencil on a finished phase says that the command becomes its check', async () => {
  const { user, rows } = await showTab(failedSince)
  await user.click(await button('Edit command'))
  expect(rows[1]).toHaveTextContent('It becomes this phase’s check.')
})

test('a command that is being corrected outlasts a look at the chat, until it is cancelled', async () => {
  const before = await showTab(failedSince)
  await before.user.click(await button('Edit command'))
  await before.user.keyboard('{Control>}a{/Control}make 商店')
  before.unmount()
  const after = await showTab(failedSince)
  expect(await screen.findByDisplayValue('make 商店')).toBeVisible()
  await after.user.click(await button('Cancel'))
  expect(sessionStorage).toHaveLength(0)
})
