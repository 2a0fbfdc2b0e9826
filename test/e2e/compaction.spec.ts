import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../dsh/fixtures.ts'
import { bash, call, explore, MARKER, PLAN, SUMMARY } from '../dsh/script.ts'
import { configure, LOW_THRESHOLD } from '../dsh/compaction-settings.ts'

test.afterEach(({ dsh }) => dsh.api.get('compaction.reset'))

const results = request => request.messages.filter(message => message.role === 'tool').map(message => message.text)
const readings = (count: number, chars = 20_000) => Array.from({ length: count }, (_, index) => explore(chars, `part${index}`))

async function work(session, steps) {
  session.dsh.model.queue({ sessionId: session.id }, ...steps, { text: 'Done.' })
  await session.chat('Look around.')
  return session.requests().at(-1)
}

test('Instant runs the plan with no summary request, and the executor restores what was hidden', async ({ app, model, session }) => {
  writeFileSync(join(session.workspace.path, 'notes.txt'), '第一行 😀\r\n{{model}} "quoted"\n'.repeat(400))
  await session.plan({ steps: [bash('cat notes.txt', 'Reading the notes.'), ...readings(9, 4000)] })
  const [original] = results(session.requests().at(-1))
  await app.openDialog(session)
  await app.dialog.getByRole('radio', { name: app.word('instant') }).check()
  await expect(app.dialog.getByText(/[\d,.]+K? → [\d,.]+K?/)).toBeVisible()
  await app.button('compact').click()

  const first = await session.executed()
  expect(session.marker()).toBe(MARKER)
  expect(model.received({ kind: 'summary' })).toEqual([])
  expect(first.text).not.toContain('第一行')
  for (const kept of ['Plan the marker.', 'Reading the notes.', PLAN]) expect(first.text).toContain(kept)

  const found = results(await work(session, [call('restore_context', { query: '第一行' })])).at(-1)
  const [id] = found.match(/^r\d+/m)
  const pages = results(await work(session, [1, 2].map(page => call('restore_context', { id, page })))).slice(-2)
  expect(pages.map(page => page.replace(/\n\[r\d+: page \d of 2.*\]$/, '')).join('')).toBe(original)

  const [, group] = first.text.match(/Reading the notes\.\n\[(c\d+)/)!
  const [restored, unknown] = results(await work(session, [group, 'r99999'].map(id => call('restore_context', { id })))).slice(-2)
  expect(restored).toContain('"command":"cat notes.txt"')
  expect(unknown).toContain('has no id "r99999"')
})

test('Instant also runs a plan whose review was dismissed', async ({ dsh, session }) => {
  const review = await session.plan({ steps: readings(8, 4000) })
  await session.dismiss()
  await dsh.api.get('execute', { review, route: 'compact', mode: 'instant' })
  expect((await session.executed()).text).not.toContain('part0 00001')
  expect(session.marker()).toBe(MARKER)
})

test('under the Code preset, Instant keeps a plan submitted from a program, and a program can restore', async ({ dsh, model }) => {
  const session = await dsh.session({ preset: 'code' })
  const program = (code: string) => call('run_code', { code, description: 'Run a program' })
  const outputs = Array.from({ length: 8 }, (_, index) => program(`return 'out${index} '.repeat(600)`))
  model.queue({ sessionId: session.id }, ...outputs, program(`return tools.exit_plan_mode(${JSON.stringify({ plan: PLAN })})`))
  await session.command('/plan Plan the marker.')
  await session.question()
  const { review } = await dsh.api.get('dialog', { sessionId: session.id })
  model.queue({ sessionId: session.id }, { text: 'Started.' })
  await dsh.api.get('execute', { review, route: 'compact', mode: 'instant' })
  await session.idle()

  const { text } = session.requests().at(-1)!
  expect(text).toContain(JSON.stringify(PLAN))
  expect(text).not.toContain('out0 out0')
  const [, id] = text.match(/\[(c\d+): run_code/)!
  const restored = results(await work(session, [program(`return tools.restore_context({ id: '${id}' })`)])).at(-1)
  expect(restored).toContain('out0 '.repeat(599))
})

test('automatic compaction runs the configured order, changed with no restart, and needs no summary', async ({ dsh, model }) => {
  const [bulky, duplicates] = [{ keepRecent: 1 }, {}]
  for (const [steps, notice] of [[{ bulky, duplicates }, 'output hidden'], [{ duplicates, bulky }, 'same call']] as const) {
    await configure(dsh, steps, LOW_THRESHOLD)
    const last = await work(await dsh.session(), Array(6).fill(explore(20_000)))
    expect(results(last)[0]).toContain(notice)
  }
  expect(model.received({ kind: 'summary' })).toEqual([])
})

test('the summary is the last step, on the chosen model, and recall reaches past it', async ({ dsh, model, session }) => {
  const summaryModel = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }
  await configure(dsh, { duplicates: {} }, { ...LOW_THRESHOLD, summaryModel })
  const last = await work(session, [explore(2000, 'twice'), explore(2000, 'twice'), ...readings(6)])
  const [summary] = model.received({ kind: 'summary' })
  expect([summary!.model, results(summary)[0]]).toEqual(['deepseek-v4-pro', expect.stringContaining('same call')])
  expect(last.text).toContain(SUMMARY)
  expect(results(await work(session, [call('restore_context', { query: 'twice 00007' })])).at(-1)).toContain('2 match(es)')

  await session.command('/compact')
  expect(model.received({ kind: 'summary' }).at(-1)!.model).toBe(last.model)
})

test('switched off, nothing is compacted', async ({ dsh, session }) => {
  await configure(dsh, { bulky: {} }, { ...LOW_THRESHOLD, enabled: false })
  await work(session, readings(6))
  expect(session.log().filter(event => event.type.startsWith('compaction/'))).toEqual([])
})

test('the panel previews a sleeping session without touching it, and saves by keyboard', async ({ app, dsh, model, page, session }) => {
  await work(session, readings(5))
  await session.call('rename', { title: 'Sleeping' })
  await dsh.restart()
  const [log, requests] = [session.log(), model.requests.length]
  await app.open(await dsh.session())
  await page.getByRole('button', { name: 'Compaction' }).click()
  const panel = page.getByRole('dialog', { name: 'Compaction' })

  await panel.getByRole('switch', { name: 'Bulky outputs' }).press('Space')
  await panel.getByRole('button', { name: 'Move Bulky outputs down' }).focus()
  await page.keyboard.press('Enter')
  await page.keyboard.press('Enter')
  await panel.getByRole('button', { name: 'Options for Bulky outputs' }).click()
  await panel.getByRole('combobox', { name: 'Session' }).selectOption({ label: 'Sleeping' })
  await panel.getByRole('button', { name: 'Preview' }).click()
  const preview = panel.getByRole('region', { name: 'Preview' })
  await expect(preview.getByText(/% saved/)).toBeVisible()
  await preview.getByText('Official head/tail trim').click()
  await preview.getByText(/^r\d+ · bash/).first().click()
  await expect(preview.getByRole('textbox', { name: 'Before' })).toHaveValue(/part0 00800/)
  await expect(preview.getByRole('textbox', { name: 'After' })).toHaveValue(/tool result middle pruned/)
  await app.expectAccessible(panel)
  // Waking a session logs an event.
  expect([session.log(), model.requests.length]).toEqual([log, requests])
  expect((await dsh.api.get('compaction.settings')).settings.steps[1]).toMatchObject({ id: 'bulky', enabled: false })

  await panel.getByRole('button', { name: 'Save' }).press('Enter')
  await expect(panel.getByText(/^Saved/)).toBeVisible()
  await dsh.restart()
  expect((await dsh.api.get('compaction.settings')).settings.steps[3]).toMatchObject({ id: 'bulky', enabled: true })
})
