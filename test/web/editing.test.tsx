import { fireEvent, screen, waitFor } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { createKeptChoices } from '../../web/plan/kept-choices.ts'
import { noteKeyOf } from '../../web/plan/runs.ts'
import { PlanQuestions } from '../../web/slots/PlanQuestions.tsx'
import { RunEditor } from '../../web/slots/RunEditor.tsx'
import { RunView } from '../../web/slots/RunView.tsx'
import * as edits from './edit-fixtures.ts'
import { renderWithHost } from './render.tsx'
import * as runs from './run-fixtures.ts'
import { refuse } from './stage.ts'

const MINE = `${edits.plan}\n## Phase 4: Metrics\n`
const button = name => screen.findByRole('button', { name })
const field = (name = 'Plan text') => screen.findByRole('textbox', { name })
const fill = async (value, name?) => fireEvent.change(await field(name), { target: { value } })
const editor = (run = edits.waiting, onClose = vi.fn()) => <RunEditor sessionId="source" run={run} onClose={onClose} />
const open = (replies = {}, ui = editor()) => renderWithHost(ui, { replies: { ...edits.replies, ...replies } })

async function save(user) {
  const use = await button('Use this version')
  await waitFor(() => expect(use).toBeEnabled())
  await user.click(use)
}

test("a new phase keeps its check under another title, and nothing is saved until the list is the text's", async () => {
  const { user, requests } = open()
  await fill(MINE)
  await fill('make mine', 'Check for Phase 4: Metrics')
  await fill(MINE.replace('Metrics', 'Alerts'))
  expect(await button('Use this version')).toBeDisabled()
  await save(user)
  expect(requests('run.edit')[0].phases.map(({ id, check }) => [id, check])).toEqual([
    ['Phase 2: Queue', 'npm test'],
    ['Phase 3: Settings', 'npm test'],
    ['Phase 4: Alerts', 'make mine'],
  ])
})

test('typing outlasts a refusal and the editor, which lets the run go on', async () => {
  const { user, unmount, requests } = open({ 'run.edit': refuse({ code: 'storage-failed' }) })
  await fill(MINE)
  await user.click(await screen.findByRole('checkbox', { name: 'Pause after Phase 2: Queue' }))
  await save(user)
  await screen.findByRole('alert')
  unmount()
  expect(requests('run.editing').map(({ open: isOpen }) => isOpen)).toEqual([true, false])

  const again = open()
  expect(await field()).toHaveValue(MINE)
  expect(await screen.findByRole('checkbox', { name: 'Pause after Phase 2: Queue' })).toBeChecked()
  await save(again.user)
  await waitFor(() => expect(localStorage).toHaveLength(0))
})

test('a version from another tab is replaced only by choice', async () => {
  const { user, rerender, requests } = open()
  await fill(MINE)
  await field('Check for Phase 4: Metrics')
  rerender(editor(edits.edited))
  const keep = await button('Keep my text')
  expect(await button('Use this version')).toBeDisabled()
  await user.click(keep)
  await save(user)
  expect(requests('run.edit')).toMatchObject([{ version: 1, text: MINE }])
})

test('a phase that starts meanwhile is named, and a change to a started one is kept but not saved', async () => {
  const { user, rerender } = open()
  await fill(MINE.replace('Retry', 'Give up'))
  rerender(editor(runs.run(runs.running)))
  await screen.findByText(/Since you began, 2\/3 .* has started/)
  expect(await screen.findByRole('alert')).toHaveTextContent('Phase 1: Retry')
  expect(await button('Use this version')).toBeDisabled()
  expect((await field()).value).toContain('Give up')
  await waitFor(async () => expect(await button('Put back as it ran')).toBeEnabled())
  await user.click(await button('Put back as it ran'))
  expect(await field()).toHaveValue(edits.plan)
  await user.click(await button('Undo'))
  expect((await field()).value).toContain('Give up')
})

test("a changed file's command is on show beside the button that takes it", async () => {
  const { user, requests } = open(
    {},
    <PlanQuestions sessionId="source" run={edits.held} onEdit={vi.fn()} onAnswered={vi.fn()} />,
  )
  await screen.findByText('npm run e2e')
  await user.click(await button('Follow the file'))
  expect(requests('run.fileAnswer')).toEqual([{ run: edits.held.ref, digest: 'digest', follow: 'file' }])
})

test("the next phase's dialog gives way to the question about a changed file, and keeps its note", async () => {
  const view = run => <RunView sessionId="source" run={run} onRanAgain={vi.fn()} />
  const { user, rerender } = open({ ...runs.replies([edits.waiting]), ...edits.replies }, view(edits.waiting))
  await user.click(await button('Model and note…'))
  await fill('Mind the 队列.', /^Note/)
  rerender(view(edits.held))
  await button('Follow the file')
  expect(screen.queryByRole('dialog')).toBeNull()
  rerender(view(edits.waiting))
  expect(await screen.findByText(/Mind the 队列\./)).toBeVisible()
})

test.each([
  ['npm test', 'make earlier'],
  ['make newer', undefined],
])('with %s in the editor, the check typed earlier for the next start is %s', async (check, left) => {
  const run = { ...edits.waiting, phases: edits.waiting.phases.map(phase => ({ ...phase, check: 'npm test' })) }
  const start = { review: noteKeyOf(run, run.next.slot), earlierDrafts: [] }
  createKeptChoices().write(start.review, { phaseCheck: 'make earlier', modelName: 'Pro' })
  const onClose = vi.fn()
  const { user } = open({}, editor(run, onClose))
  await fill(MINE)
  await fill(check, 'Check for Phase 2: Queue')
  await save(user)
  await waitFor(() => expect(onClose).toHaveBeenCalled())
  expect(createKeptChoices().read(start)).toEqual({ phaseCheck: left, modelName: 'Pro' })
})

test("the next phase's row has the check that its start will take", async () => {
  createKeptChoices().write(noteKeyOf(edits.waiting, edits.waiting.next.slot), { phaseCheck: 'make mine' })
  const { container } = open(
    runs.replies([edits.waiting]),
    <RunView sessionId="source" run={edits.waiting} onRanAgain={vi.fn()} />,
  )
  await button('Start next phase')
  expect(container.querySelector('li[data-state=waiting]')).toHaveTextContent(/Will be checked.*make mine/)
})
