import { expect, test } from '../dsh/fixtures.ts'
import { eachPhase, finishPhase, phasedPlan, phaseIn, phaseSays, runsOf, runWith } from '../dsh/phases.ts'
import { bash } from '../dsh/script.ts'
import { commitAll, git, gitStatusOf, logOf, setIdentity, writeFiles } from '../dsh/tree.ts'
import { PlanTab } from './plan-tab.ts'

const over = { text: 'Over.' }
const COMMENT = 'Say "fixed" here, 不要用数字 $(touch x)'
const list = (first: string, last: string, ...middle: string[]) =>
  [first, 'b', 'c', ...middle, 'd', 'e', last, ''].join('\n')
const writeList = (...middle: string[]) => `printf '${list('staged', 'unstaged', ...middle)}' > list.txt`

test("a finished run is reviewed, fixed and committed phase by phase, beside the user's own work", async ({
  app,
  dsh,
  session,
}) => {
  const { path } = session.workspace
  writeFiles(path, { 'list.txt': list('a', 'f') })
  commitAll(path)
  git(path, 'branch', '-M', 'main')
  setIdentity(path)
  writeFiles(path, { 'list.txt': list('staged', 'f'), 'staged.txt': 'mine\n' })
  git(path, 'add', '--all')
  writeFiles(path, { 'list.txt': list('staged', 'unstaged'), 'notes.txt': 'mine\n' })

  const review = await session.plan({ plan: phasedPlan(2), steps: [] })
  phaseSays(dsh, 1, bash(`${writeList('one')}; echo 1 > parser.txt; echo x > scratch.txt`), finishPhase(), over)
  phaseSays(dsh, 2, bash(`${writeList('one', 'two')}; echo run >> notes.txt`), finishPhase(), over)
  phaseSays(dsh, 3, bash('echo fixed > parser.txt'), finishPhase(), over)
  await dsh.api.get('execute', { review, route: 'fresh', phases: eachPhase(2), automatic: true })
  await runWith(session, { state: 'done' })
  const tab = new PlanTab(app)
  await app.open(session)
  await tab.show()
  const field = (name: string) => tab.dialog.getByRole('textbox', { name })
  const listed = (name: string | RegExp) => tab.dialog.getByRole('list', { name }).getByRole('listitem')

  const file = (name: string) => tab.dialog.getByRole('region', { name, exact: true })

  await test.step('a stray file is undone, and two lines get comments, by mouse and by keyboard', async () => {
    await tab.button('Review changes', tab.callout).click()
    await tab.button('Undo… the changes to scratch.txt', tab.dialog).click()
    await tab.button('Undo', tab.dialog).click()
    await expect(file('scratch.txt')).toHaveCount(0)
    await tab.button('Comment on line 1', file('parser.txt')).click()
    await field('Comment').fill(COMMENT)
    await tab.button('Comment on line 4', file('list.txt')).press('ArrowDown')
    await app.page.keyboard.press('Enter')
    await app.page.keyboard.type('Why')
    await app.expectAccessible(tab.dialog)
    await app.page.keyboard.press('Escape')
    await expect(tab.button('Comment on line 5', file('list.txt'))).toBeFocused()
    await expect.poll(() => runsOf(session)).toMatchObject([{ comments: [{ text: COMMENT }, { text: 'Why' }] }])
  })

  await test.step('a reload in mid-typing loses nothing', async () => {
    await tab.button('Edit the comment at line 5', file('list.txt')).click()
    await field('Comment').pressSequentially(' two?')
    await app.page.reload()
    await tab.show()
    await tab.button('Review changes', tab.callout).click()
    await expect.poll(() => runsOf(session)).toMatchObject([{ comments: [{ text: COMMENT }, { text: 'Why two?' }] }])
  })

  await test.step('they outlast a restart, and become one phase of fixes on the chosen model', async () => {
    await dsh.restart()
    await app.open(session)
    await tab.show()
    await tab.button('Review changes', tab.callout).click()
    await expect(file('parser.txt')).toContainText(COMMENT)
    await tab.button('Send 2 comments', tab.dialog).click()
    await tab.dialog.getByRole('option', { name: 'DeepSeek-V4-Pro' }).click()
    await expect(tab.dialog).toContainText('comment 2, on line 5 of "list.txt"')
    await tab.button('Send 2 comments', tab.dialog).dblclick()
    await expect(tab.phases).toHaveText([/Done/, /Done/, /3\/3 Address 2 review comments.*Done/])
    const requests = dsh.model.requests.filter(request => phaseIn(request) === 3)
    expect(new Set(requests.map(({ sessionId }) => sessionId)).size).toBe(1)
    expect(requests[0]).toMatchObject({ model: 'deepseek-v4-pro', text: expect.stringContaining(COMMENT) })
    expect(requests[0]!.text).toContain('  +one\n> +two\n   d')
  })

  await test.step('the dialog says what goes in, what does not, and that nothing was checked', async () => {
    await tab.button('Commit…', tab.callout).click()
    await expect(field('Message for phase 1')).toHaveValue('Parser\n\nBuild it in phases')
    await expect(listed('Files of phase 1')).toHaveText(['list.txt only the run’s lines', 'parser.txt New'])
    await expect(listed(/There before the run/)).toHaveText(['notes.txt'])
    await expect(field('Name of the new branch')).toHaveValue('build-it-in-phases')
    await expect(tab.dialog).toContainText(/Before you commit: .*Hooks are not run/)
    await app.expectAccessible(tab.dialog)
  })

  await test.step('a name that is taken changes nothing', async () => {
    await field('Message for phase 2').fill('存储 $(touch x)')
    await field('Name of the new branch').fill('main')
    await tab.button('Commit', tab.dialog).click()
    await expect(tab.dialog.getByRole('alert')).toContainText('There is a branch “main” already')
    expect(logOf(path)).toEqual([])
  })

  await test.step("a double click makes them once, and the user's work stays staged or unstaged", async () => {
    await field('Name of the new branch').fill('topic')
    await tab.button('Commit', tab.dialog).dblclick()
    await expect(tab.callout).toContainText('You made 3 commits of this run on topic.')
    expect(logOf(path)).toEqual([
      'Parser: M list.txt, A parser.txt',
      '存储 $(touch x): M list.txt',
      'Address 2 review comments: M parser.txt',
    ])
    expect(gitStatusOf(path)).toEqual(['MM list.txt', 'A  staged.txt', '?? notes.txt'])
    expect(['topic~2', 'topic', ''].map(place => git(path, 'show', `${place}:list.txt`))).toEqual([
      list('a', 'f', 'one'),
      list('a', 'f', 'one', 'two'),
      list('staged', 'f', 'one', 'two'),
    ])
    await expect(tab.button('Commit…', tab.callout)).toBeFocused()
  })

  await test.step('each row shows its commit, and an undo says that they stay', async () => {
    const ids = ['topic~2', 'topic~', 'topic'].map(name => git(path, 'rev-parse', name).slice(0, 7))
    await expect(tab.phases).toContainText(ids)
    await tab.button('Undo phase 1…', await tab.open(0)).click()
    await expect(tab.dialog).toContainText('These commits stay in git')
    await expect(tab.dialog).toContainText(`${ids[0]} Parser${ids[1]} 存储`)
  })
})
