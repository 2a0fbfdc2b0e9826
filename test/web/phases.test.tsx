import { screen, waitFor } from '@testing-library/react'
import { expect, test } from 'vitest'
import { ExecutionDialog } from '../../web/slots/ExecutionDialog.tsx'
import { PlanTab } from '../../web/slots/PlanTab.tsx'
import * as fixtures from './fixtures.ts'
import { again, allDone, halfDone, leftOff, omissions, said } from './phase-fixtures.ts'
import { renderWithHost } from './render.tsx'
import * as runs from './run-fixtures.ts'

const button = name => screen.findByRole('button', { name })
const toggle = name => screen.findByRole('switch', { name })
const box = name => screen.findByRole('checkbox', { name })
const field = name => screen.findByRole('textbox', { name })

/** As the host answers a request with `starts`. */
function startedAt({ found, headings = [], ...offer }, starts = []) {
  const started = headings.filter(({ line }) => starts.includes(line))
  return {
    ...offer,
    starts,
    found: [...found, ...started].toSorted((a, b) => a.line - b.line),
    headings: headings.filter(heading => !started.includes(heading)),
  }
}

async function openPreview(offer = {}) {
  const stage = renderWithHost(<ExecutionDialog />, {
    dialog: { sessionId: 'source' },
    replies: {
      preview: request => fixtures.preview(request, { phases: startedAt({ ...halfDone, ...offer }, request.starts) }),
    },
  })
  const { user, requests } = stage
  await user.click(await button('Start fresh and execute…'))
  return {
    ...stage,
    async replace(name, text) {
      await user.clear(await field(name))
      if (text) await user.paste(text)
    },
    /** Confirms, and gives the request. */
    async sent() {
      const confirm = await button('Start fresh and execute')
      await waitFor(() => expect(confirm).toBeEnabled())
      await user.click(confirm)
      const [request] = requests('execute')
      expect(requests('preview').at(-1).checks).toEqual(request.checks)
      return JSON.parse(JSON.stringify(request))
    },
  }
}

test('phases start as the plan has them: done and deferred ones left out, checks filled in, approvals paused', async () => {
  const { user, sent } = await openPreview()
  expect(await toggle('Run phase by phase')).toHaveAccessibleDescription(/^1 of 4 done · In 3 new sessions/)
  await user.click(await toggle('Run phase by phase'))
  expect(await box('Phase 1: Schema')).not.toBeChecked()
  expect(await box('Backlog')).not.toBeChecked()
  expect(await field('Check for Phase 2: Store')).toHaveValue('npm test -- store')
  expect(await box('Pause after Phase 2: Store')).toBeChecked()
  expect(await sent()).toMatchObject({
    phases: [[1], [2], [3]],
    checks: ['npm test -- store', 'cd web && npm test', ''],
    pauseAfter: [0],
  })
})

test('back among the routes, the dialog says which choices a run in this session would not take', async () => {
  const { user } = await openPreview()
  await user.click(await button('All options'))
  await button('Execute plan')
  expect(screen.queryByText(/appl(y|ies) only/)).toBeNull()
  await user.click(await button('Start fresh and execute…'))
  await user.click(await toggle('Run phase by phase'))
  await user.click(await box('Phase 4: Docs'))
  await user.selectOptions(screen.getByLabelText('Permission'), 'read-only')
  await user.click(await button('All options'))
  expect(await screen.findByText(/applies only/)).toHaveTextContent(
    /^Read Only applies only .* runs with Workspace Write\. Your choices for the phases apply only/,
  )
})

test('a check that was typed for the whole plan goes to the last phase, and is named once that has another', async () => {
  const { user, replace, sent } = await openPreview()
  await replace('Check for the whole plan', 'make 全部')
  await user.click(await toggle('Run phase by phase'))
  expect(await field('Check for Phase 4: Docs')).toHaveValue('make 全部')
  await replace('Check for Phase 4: Docs', 'make docs')
  expect((await screen.findByText(/^Only the checks below will run/)).parentElement).toHaveTextContent('make 全部')
  expect((await sent()).checks.at(-1)).toBe('make docs')
})

test('a command that is left off says why, is not sent, and goes back to its place with one click', async () => {
  const found = [
    { title: 'A', line: 1, check: './gradlew test', leftOff },
    { title: 'B', line: 5, leftOff: [{ command: 'npm run dev', reason: 'never-ends' }] },
  ]
  const { user, sent } = await openPreview({ found })
  await user.click(await toggle('Run phase by phase'))
  expect(await field('Check for B')).toHaveAttribute('placeholder', 'The plan’s check is left off')
  expect(await field('Check for A')).toHaveAccessibleDescription(/spotlessApply Left off: it seems to change files/)
  await user.click(await button('Use anyway: ./gradlew spotlessApply'))
  expect(await field('Check for A')).toHaveFocus()
  expect(await field('Check for A')).not.toHaveAccessibleDescription(/spotlessApply/)
  expect(await sent()).toMatchObject({ checks: ['./gradlew spotlessApply\n./gradlew test', ''] })
})

test("the whole plan's check shows what is left off, and takes it as a separate command", async () => {
  const { user, sent } = await openPreview({ found: [], proposal: { check: 'npm test', leftOff } })
  await user.click(await button(`Use anyway: ${leftOff[1].command}`))
  expect(await sent()).toMatchObject({ checks: [`npm test\n---\n${leftOff[1].command}`] })
})

test('in phases, the branch and the permission stay in view, and the message and the rare choices fold away', async () => {
  const { user } = await openPreview()
  const foldable = () => [
    screen.queryByRole('region', { name: 'First message' }),
    screen.queryByRole('switch', { name: 'Original user instructions' }),
  ]
  const phased = await toggle('Run phase by phase')
  expect(foldable()).not.toContain(null)
  await user.click(phased)
  expect(phased).toHaveFocus()
  expect(foldable()).toEqual([null, null])
  expect(screen.getByRole('combobox', { name: 'Permission' })).toBeVisible()
  expect(screen.getByRole('dialog')).toHaveTextContent(
    'On branch retry-uploads · 5 uncommitted changes: notes/, src/queue.ts, 说明.md, …',
  )
  await user.click(await button('More choices'))
  await user.click(await button('First message'))
  expect(foldable()).not.toContain(null)
})

test('a command that several phases share is tried once, and the start names its trial', async () => {
  const found = [
    { title: 'A', line: 1, check: 'make a\n---\nmake test' },
    { title: 'B', line: 5, check: 'make test' },
    { title: 'C', line: 9, check: 'make c', done: true },
  ]
  const { user, requests, sent } = await openPreview({ found })
  await user.click(await toggle('Run phase by phase'))
  await user.click(await button('Try the checks'))
  await waitFor(() => expect(screen.getAllByText('Passes')).toHaveLength(2))
  expect(requests('start.try').map(({ command }) => command)).toEqual(['make a', 'make test'])
  const { trials } = await sent()
  expect(trials).toEqual(['trial of make a', 'trial of make test'])
  expect(requests('preview').at(-1).trials).toEqual(trials)
})

test('a check can be emptied or take several lines, and a pause can move', async () => {
  const { user, replace, sent } = await openPreview()
  await user.click(await toggle('Run phase by phase'))
  await replace('Check for Phase 2: Store', '')
  await replace('Check for Phase 4: Docs', 'make docs\nmake links')
  expect(await field('Check for Phase 4: Docs')).not.toHaveAccessibleDescription()
  await user.click(await box('Pause after Phase 2: Store'))
  await user.click(await box('Pause after Phase 3: 页面'))
  expect(await sent()).toMatchObject({
    checks: ['', 'cd web && npm test', 'make docs\nmake links'],
    pauseAfter: [1],
  })
})

test('one command goes to all phases, and one of them can still differ', async () => {
  const { user, replace, sent } = await openPreview()
  await user.click(await toggle('Run phase by phase'))
  await replace('Check for Phase 2: Store', 'typed before')
  await user.click(await button('More choices'))
  await replace('One command for all phases', 'make check')
  await replace('Check for Phase 4: Docs', '')
  await user.selectOptions(screen.getByRole('combobox', { name: 'Stronger model' }), screen.getByText(/V4-Pro/))
  expect(await sent()).toMatchObject({
    checks: ['make check', 'make check', ''],
    strongerModel: { model: 'deepseek-v4-pro' },
  })
})

test('a check that is not on screen is not sent', async () => {
  const { user, sent } = await openPreview()
  await user.click(await toggle('Run phase by phase'))
  await user.click(await button('More choices'))
  await user.selectOptions(screen.getByRole('combobox', { name: 'Stronger model' }), screen.getByText(/V4-Pro/))
  await user.click(await toggle('Run phase by phase'))
  expect(await field('Check for the whole plan')).toHaveValue('npm test')
  await user.click(await toggle('Check the result'))
  const request = await sent()
  for (const key of ['phases', 'checks', 'pauseAfter', 'strongerModel']) expect(request).not.toHaveProperty(key)
})

test('a run without phases takes the overall check', async () => {
  const { sent } = await openPreview({ found: [] })
  expect(await field('Check for the whole plan')).toHaveValue('npm test')
  expect(await sent()).toMatchObject({ checks: ['npm test'] })
})

test('a plan that is all done starts only once a phase is ticked', async () => {
  const { user, sent } = await openPreview(allDone)
  await user.click(await toggle('Run phase by phase'))
  expect(screen.getByText(/marks every phase as done/)).toBeVisible()
  await user.click(await button('First message'))
  await screen.findByRole('region', { name: 'First message' })
  expect(await button('Start fresh and execute')).toBeDisabled()
  await user.click(await box('Phase 2: Store'))
  expect(await sent()).toMatchObject({ phases: [[1]] })
})

test('the first screen names the phases, and leads to them', async () => {
  const { user } = renderWithHost(<ExecutionDialog />, {
    dialog: { sessionId: 'source' },
    replies: {
      dialog: () => fixtures.dialogData({ phases: { count: 5, done: 1, checked: 3 } }),
      preview: request => fixtures.preview(request, { phases: halfDone }),
    },
  })
  const [first] = await screen.findAllByRole('button', { name: /^(Run in phases…|Execute plan)$/ })
  expect(first).toHaveAccessibleDescription('This plan has 5 phases · 1 of 5 done · 3 with a check')
  await user.click(first)
  expect(await toggle('Run phase by phase')).toBeChecked()
  await user.click(await button('All options'))
  await user.click(await button('Start fresh and execute…'))
  expect(await toggle('Run phase by phase')).not.toBeChecked()
})

test('the preview says what may be missing, and a phase started by hand leaves the other choices where they were', async () => {
  const { user, replace, sent } = await openPreview(omissions)
  await user.click(await toggle('Run phase by phase'))
  expect(screen.getByText(/numbers skip 5 and 7–9/)).toBeVisible()
  expect(screen.getByText(/2 open boxes are in no phase.*line 13: “Add the <b>route<\/b>”/)).toBeVisible()
  await user.click(await box('Phase 3: 页面'))
  await replace('Check for Phase 4: Docs', 'make docs')
  await user.click(screen.getByText('Start a phase at another heading'))
  await user.click(await box('Start a phase at “Wire it up”'))
  await replace('Check for Wire it up', 'make wires')
  expect(await sent()).toMatchObject({
    starts: [12],
    phases: [[1], [2], [4]],
    checks: ['npm test -- store', 'make wires', 'make docs'],
  })
})

test('a plan with no phases can be divided by hand, and made whole again', async () => {
  const { user, sent } = await openPreview({ found: [], headings: omissions.headings })
  await user.click(await screen.findByText('Divide into phases at headings'))
  await user.click(await box('Start a phase at “Wire it up”'))
  expect(await toggle('Run phase by phase')).toBeChecked()
  await user.click(await box('Start a phase at “Wire it up”'))
  expect(await sent()).not.toHaveProperty('phases')
})

const showTab = (run, preview) =>
  renderWithHost(<PlanTab sessionId="source" />, {
    replies: { ...runs.replies([run]), 'run.preview': () => ({ ...runs.startPreview(), ...preview }) },
  })

test('a check and an untick for the next phase outlast their dialog, and go with the start', async () => {
  const { user, requests } = showTab(runs.run(runs.waiting), { check: 'npm test', said })
  await user.click(await button('Model and note…'))
  await user.type(await field('Check for Keep failed files in the queue'), ' queue')
  await user.click(await box('continue'))
  await user.keyboard('{Escape}')
  await screen.findByText('Your check: npm test queue')
  await user.click(await button('Start next phase'))
  await waitFor(() =>
    expect(requests('run.start')).toMatchObject([{ check: 'npm test queue', unticked: ['continue'] }]),
  )
})

test("the next phase's check can be tried before it starts", async () => {
  const run = runs.run(runs.waiting)
  const { user, requests } = showTab(run, { check: 'npm test' })
  await user.click(await button('Model and note…'))
  await user.click(await button('Try the checks'))
  await screen.findByText('Passes')
  expect(requests('start.try')).toEqual([{ start: { run: run.ref }, command: 'npm test' }])
  await waitFor(() => expect(requests('run.preview').at(-1).trials).toEqual(['trial of npm test']))
})

test('Run again opens on the choices of the run before, and sends those on screen', async () => {
  const before = { ...again.before, strongerModel: fixtures.currentModel }
  const { user, requests } = showTab(runs.finished, { again: { ...again, before } })
  await user.click(await button('Run again…'))
  expect(await field('Check for Phase 2: Store + Phase 3: 页面')).toHaveValue('make both')
  await user.click(await box('Phase 1: Schema'))
  await user.selectOptions(screen.getByRole('combobox', { name: 'Stronger model' }), 'None')
  const confirm = await button('Run again')
  await waitFor(() => expect(confirm).toBeEnabled())
  await user.click(confirm)
  expect(requests('run.start')).toMatchObject([
    {
      phases: [[0], [1, 2], [3]],
      checks: ['npm run migrate:check', 'make both', ''],
      pauseAfter: [1],
      strongerModel: undefined,
    },
  ])
})
