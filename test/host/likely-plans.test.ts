import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { LIMITS } from '../../host/contract.ts'
import { likelyPlans } from '../../host/revision/likely-plans.ts'

vi.mock('../../host/contract/limits.ts', async original => {
  const limits = await original()
  return { ...limits, LIMITS: { ...limits.LIMITS, searchedEntries: 100 } }
})

/** The files are given oldest first. */
function workspace(files: [path: string, text?: string][]) {
  const directory = mkdtempSync(join(tmpdir(), 'great-plan-likely-'))
  onTestFinished(() => rmSync(directory, { recursive: true }))
  files.forEach(([name, text = '# A plan'], age) => {
    mkdirSync(dirname(join(directory, name)), { recursive: true })
    writeFileSync(join(directory, name), text)
    utimesSync(join(directory, name), age, age)
  })
  const read = vi.fn(async path => ({ path, text: readFileSync(join(directory, path), 'utf8') }))
  return { directory, read, search: () => likelyPlans({ location: () => ({ directory }), files: { read } }) }
}

test('plans are known by their name or their folder', async () => {
  const plans = [
    'PLAN.md',
    'MigrationPlan.MD',
    'docs/实施计划 v2.md',
    'docs/plans/2026-01-02-export.md',
    'docs/EXEC_PLANS/wire.md',
    '.kiro/specs/shop/tasks.md',
    '.planning/phases/01-base/01-01-PLAN.md',
    'openspec/changes/add-flag/tasks.md',
  ]
  const others = [
    'README.md',
    'planets.md',
    'plan.ts',
    'docs/plans/README.md',
    'node_modules/a/PLAN.md',
    '.git/plan.md',
    '.claude/commands/plan.md',
    'templates/tasks.md',
  ]
  const { search, directory } = workspace([...plans, ...others].map(path => [path]))
  writeFileSync(join(directory, 'TODO.md'), '')
  symlinkSync(directory, join(directory, 'docs/loop'))
  const { files, ...rest } = await search()
  expect(files.map(({ path }) => path)).toEqual(plans.toReversed())
  expect(rest).toEqual({ older: 0, stoppedShort: false })
})

const TICKED = '# Shout\n## Phase 1: Flag\n- [x] Add it\n## Phase 2: Docs\n- [ ] Describe it'

test('under any other name, a plan is known by its phases with boxes or checks', async () => {
  const papers = ['README_CN.md', 'CHANGELOG.md', 'docs/release-notes.md', '.github/ISSUE_TEMPLATE/bug.md']
  const { search } = workspace([
    ['docs/shout.md', TICKED],
    ['PLAN.md'],
    ['喊话.md', '\uFEFF# 喊话\r\n## 第一阶段：选项\r\n- [x] 添加\r\n## 第二阶段：说明\r\n- [ ] 补充'],
    ['export.md', '# Export\n## Phase 1: Job\nCheck: `npm test`\n## Phase 2: Page\nCheck: `npm run e2e`'],
    ['docs/guide.md', '# Guide\n## Step 1: Install\nGet it.\n## Step 2: Use\nOpen it.'],
    ['shopping.md', '# Shopping\n- [ ] Milk\n- [x] Tea'],
    ['binary.md', `${TICKED}\0`],
    ...papers.map(path => [path, TICKED]),
  ])
  const { files, older } = await search()
  expect(files.map(({ path }) => path)).toEqual(['export.md', '喊话.md', 'PLAN.md', 'docs/shout.md'])
  expect([files.at(-1).progress, older]).toEqual([{ of: 'phases', done: 1, total: 2 }, 0])
})

test('only the newest of the other files are looked into, and they crowd out no plan that is named as one', async () => {
  const notes = Array.from({ length: LIMITS.otherMarkdownFiles }, (_, at) => [`notes/${at}.md`])
  const { search, read } = workspace([['PLAN.md'], ['old.md', TICKED], ...notes])
  expect((await search()).files).toMatchObject([{ path: 'PLAN.md' }])
  expect(read).toHaveBeenCalledTimes(LIMITS.otherMarkdownFiles + 1)
})

test('each has its progress, or the reason why it cannot be opened', async () => {
  const { search } = workspace([
    ['plans/long.md', 'a'.repeat(LIMITS.planChars + 1)],
    ['plans/prose.md', '# Prose'],
    ['plans/short.md', '# Short\n1. [x] Add it\n2. [ ] Wire it'],
    ['plans/boxes.md', '# Boxes\n## Notes\n- [x] a\n- [ ] b'],
    ['plans/phases.md', '\uFEFF# Phases\r\n## Phase 1 ✅\r\n## Phase 2\r\n## Phase 3 (future)'],
  ])
  expect((await search()).files).toMatchObject([
    { title: 'Phases', progress: { of: 'phases', done: 1, total: 2 } },
    { title: 'Boxes', progress: { of: 'boxes', done: 1, total: 2 } },
    { title: 'Short', progress: { of: 'boxes', done: 1, total: 2 } },
    { title: 'Prose', progress: undefined },
    { failure: { code: 'file-too-long' } },
  ])
})

test('only the newest are read', async () => {
  const { search, read } = workspace(Array.from({ length: LIMITS.planFiles + 3 }, (_, at) => [`plans/${at}.md`]))
  const { files, older } = await search()
  expect([files.at(-1).path, older]).toEqual(['plans/3.md', 3])
  expect(read).toHaveBeenCalledTimes(LIMITS.planFiles)
})

test('a search that reaches its limit says so, and has seen the usual places', async () => {
  const data = Array.from({ length: LIMITS.searchedEntries }, (_, at) => [`data/${at}.csv`])
  const { search } = workspace([...data, ['.kiro/specs/shop/tasks.md']])
  expect(await search()).toMatchObject({ files: [{ path: '.kiro/specs/shop/tasks.md' }], stoppedShort: true })
})
