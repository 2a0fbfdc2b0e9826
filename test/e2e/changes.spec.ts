import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../dsh/fixtures.ts'
import { eachPhase, finishPhase, phasedPlan, phaseIn, phaseSays, runWith } from '../dsh/phases.ts'
import { bash, call, MARKER, startsExecution } from '../dsh/script.ts'
import type { Session } from '../dsh/session.ts'
import { PlanTab } from './plan-tab.ts'

const over = { text: 'Over.' }

function repositoryOf({ workspace }: Session) {
  execFileSync('git', ['init', '--quiet'], { cwd: workspace.path })
  const at = (path: string) => join(workspace.path, path)
  return {
    read: (path: string) => (existsSync(at(path)) ? readFileSync(at(path), 'utf8') : undefined),
    write: (path: string, text: string) => writeFileSync(at(path), text),
  }
}

test("a phase's changes are read after a restart, undone, brought back, and redone", async ({ app, dsh, session }) => {
  const disk = repositoryOf(session)
  disk.write('notes.txt', 'mine, uncommitted\n')
  const review = await session.plan({ plan: phasedPlan(), steps: [] })
  phaseSays(dsh, 1, bash('echo first >> notes.txt'), finishPhase(), over)
  const second = "echo second >> notes.txt; mv greet.mjs hello.mjs; printf '\\0' > blob.bin; seq 3000 > rows.csv"
  const ask = call('ask_user_question', { questions: [{ id: 'q', question: 'Go on?', options: [{ label: 'Yes' }] }] })
  phaseSays(dsh, 2, bash(second), ask, finishPhase('done', 'NOTES-OF-TWO'), over)
  phaseSays(dsh, 3, finishPhase(), over)
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(), automatic: true })
  const asking = await runWith(session, { state: 'needs-you', position: 1 })
  disk.write('ideas.md', 'written while it waited\n')
  await session.sibling(asking.phases[1].sessionId).answer(['Yes'])
  await runWith(session, { state: 'done' })
  await dsh.restart()
  const tab = new PlanTab(app)
  await app.open(session)
  await tab.show()
  for (const position of [0, 1, 2]) await tab.open(position)
  const addedIn = (path: string) => tab.dialog.getByRole('region', { name: path }).locator('.diff-code-insert')

  await test.step('each row has its files, and each file its diff', async () => {
    await expect(tab.files('Files changed in phase 1')).toHaveText(['notes.txt +1 −0'])
    await expect(tab.phases.nth(2)).toContainText('No files changed')
    await expect(tab.phases.nth(1)).toContainText('Changed by others · 1 file')
    await tab.button('Show all 4', tab.phases.nth(1)).click()
    await expect(tab.files('Files changed in phase 2')).toHaveText([
      'blob.bin New · Binary',
      'greet.mjs → hello.mjs Renamed',
      'notes.txt +1 −0',
      'rows.csv New +3000 −0',
    ])
    await tab.button('notes.txt', tab.phases.nth(1)).click()
    const added = addedIn('notes.txt')
    await expect(added).toHaveText(['second'])
    await tab.dialog.getByRole('combobox').selectOption('The whole run')
    await expect(added).toHaveText(['first', 'second'])
    await app.expectAccessible(tab.dialog)
    await tab.button('Load the diff', tab.dialog).click()
    await expect(addedIn('rows.csv').first()).toHaveText('1')
    await tab.dialog.getByRole('group', { name: 'Diff' }).press('End')
    await expect(addedIn('rows.csv').last()).toHaveText('3000')
    expect(await addedIn('rows.csv').count()).toBeLessThan(500)
    await app.page.keyboard.press('Escape')
    await expect(tab.button('notes.txt', tab.phases.nth(1))).toBeFocused()
  })

  await test.step('an undo leaves alone what the user wrote meanwhile, changed since, or unticks', async () => {
    disk.write('rows.csv', 'mine\n')
    await tab.button('Undo phase 2…').click()
    await expect(tab.dialog).toContainText('phases 2 and 3')
    const listed = (name: string) => tab.dialog.getByRole('list', { name }).getByRole('listitem')
    await expect(listed('To be restored')).toHaveText(['greet.mjs', 'notes.txt'])
    await expect(listed('To be deleted')).toHaveText(['blob.bin', 'hello.mjs'])
    await expect(listed('Changed since')).toHaveText([/rows.csv/])
    await expect(listed('Changed by others')).toHaveText(['ideas.md'])
    await tab.dialog.getByRole('checkbox', { name: 'Delete: blob.bin' }).uncheck()
    await app.expectAccessible(tab.dialog)
    await tab.button('Undo', tab.dialog).click()
    await expect(tab.phases).toHaveText([/Done/, /Waiting.*Undone/, /Waiting.*Undone/])
    await expect(tab.files('Changed, not in the plan')).toHaveText(['notes.txt +1 −0'])
    expect(['notes.txt', 'rows.csv', 'ideas.md', 'blob.bin', 'hello.mjs'].map(disk.read)).toEqual([
      'mine, uncommitted\nfirst\n',
      'mine\n',
      'written while it waited\n',
      '\0',
      undefined,
    ])
    await expect(tab.body.getByRole('heading', { name: 'Build it in phases' }).first()).toBeFocused()
  })

  await test.step('the undo is undone', async () => {
    await tab.button('Undo the undo…').click()
    await tab.button('Undo the undo', tab.dialog).click()
    await expect(tab.phases).toHaveText([/Done/, /Done/, /Done/])
    expect(['notes.txt', 'greet.mjs'].map(disk.read)).toEqual(['mine, uncommitted\nfirst\nsecond\n', undefined])
  })

  await test.step('the first phase is redone from the files as they were', async () => {
    dsh.model.reset()
    phaseSays(dsh, 1, bash('echo anew >> notes.txt'), finishPhase(), over)
    await tab.button('Redo phase 1…').click()
    await tab.dialog.getByRole('checkbox', { name: 'Undo phase 1 and any after it first' }).check()
    await tab.dialog.getByRole('checkbox', { name: 'Delete anyway: rows.csv' }).check()
    await tab.button('Redo phase', tab.dialog).click()
    await expect(tab.phases).toHaveText([/Done/, /Waiting/, /Waiting/])
    expect(['notes.txt', 'rows.csv'].map(disk.read)).toEqual(['mine, uncommitted\nanew\n', undefined])
    const redone = dsh.model.requests.find(request => phaseIn(request) === 1 && startsExecution(request))!
    expect(redone.text).not.toContain('NOTES-OF-TWO')
  })

  await test.step('a file that the redo deleted is brought back', async () => {
    await tab.body.getByText('Bring back files that an undo removed').click()
    await tab.body.getByRole('button', { name: /Before the undo from phase 1 on/ }).click()
    await tab.dialog.getByRole('checkbox', { name: 'Bring back: rows.csv' }).check()
    await expect(tab.dialog.getByRole('list', { name: 'Changed since', exact: true })).toContainText('notes.txt')
    await app.expectAccessible(tab.dialog)
    await tab.button('Bring back', tab.dialog).click()
    await expect(tab.body).toContainText('1 file was brought back.')
    expect(['rows.csv', 'notes.txt', 'ideas.md'].map(disk.read)).toEqual([
      'mine\n',
      'mine, uncommitted\nanew\n',
      'written while it waited\n',
    ])
  })
})

test('a plan is approved beside another run, and that is said before, afterwards and at Undo', async ({
  app,
  dsh,
  session,
}) => {
  const disk = repositoryOf(session)
  const other = await dsh.session({ workspace: session.workspace })
  await other.plan({ plan: '# The other plan\n\nThink.\n', steps: [] })
  await session.plan()
  const held = Promise.withResolvers<typeof over>()
  dsh.model.queue({ sessionId: other.id }, held.promise)
  await other.approve()
  await runWith(other, { state: 'running' })

  await app.openDialog(session)
  await expect(app.card.getByText('Another run is at work here')).toBeVisible()
  await expect(app.dialog).toContainText('“The other plan” is at work in this directory')
  await app.button('execute').click()
  await runWith(session, { state: 'done' })
  held.resolve(over)
  await other.idle()
  expect(disk.read('marker.txt')).toBe(MARKER)

  const tab = new PlanTab(app)
  await tab.show()
  await expect(tab.body).toContainText('What is known to be its work is listed under')
  await tab.button('Undo the run…').click()
  await expect(tab.dialog).toContainText('What is known to be its work stays')
  await tab.button('Undo', tab.dialog).click()
  await expect(tab.body).toContainText('The run was undone')
  expect(disk.read('marker.txt')).toBeUndefined()
  await expect(tab.button('Run again…')).toBeVisible()
})
