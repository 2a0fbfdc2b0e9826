import { expect, test } from 'vitest'
import { TurnReader } from '../../host/dsh/log/turns.ts'
import { divide } from '../../host/plan/phases/division.ts'
import { fileLists } from '../../host/plan/work/file-lists.ts'

const file = (path, more = {}) => ({ path, added: 1, deleted: 0, status: 'modified', ...more })

/** The lists that are not empty, by name. */
function listed(text, changed, { unkept = [], gap = null, ...planned } = {}) {
  const files = changed.map(each => (typeof each === 'string' ? file(each) : each))
  const plan = `# Plan\n\n${text}\n`
  const lists = fileLists(
    { plan, directory: '/repo', ...planned },
    { files, gap, fileToolsOnly: false, unlisted: 0 },
    unkept,
  )
  return Object.fromEntries(
    Object.entries({ ...lists, planFile: lists.planFile ? [lists.planFile] : [] })
      .filter(([, list]) => list?.length > 0)
      .map(([name, list]) => [name, list.map(each => each.path ?? each)]),
  )
}

test.each([
  ['Write `ran.log`.', 'ran.log'],
  ['Fix `analysis.R`.', 'stats/analysis.R'],
  ['Add a line to `CHANGELOG`.', 'CHANGELOG'],
  ['Add a line to the CHANGELOG.', 'CHANGELOG'],
  ['Make `build` executable.', 'bin/build'],
  ['Edit `api/users.ts:42`.', 'src/api/users.ts'],
  ['Edit `/repo/README.md`.', 'README.md'],
  ['Translate all of `locale/`.', 'locale/zh.json'],
  ['Regenerate `src/**/*.snap`.', 'src/a/b.snap'],
  ['Edit SRC\\Model.STAN first.', 'src/model.stan'],
  ['修改数据.rda即可。', '数据.rda'],
  ['See **my notes.org**.', 'my notes.org'],
  ['Edit cafe\u0301.tex.', 'caf\u00e9.tex'],
  ['Edit my\\_model.stan.', 'my_model.stan'],
  ['Never touch `legacy.ts`.', 'legacy.ts'],
])('%j names %j', (text, path) => {
  expect(listed(text, [path])).toEqual({ asPlanned: [path] })
})

test.each([
  ['Edit `users.R`.', 'superusers.R'],
  ['Edit `superusers.R`.', 'users.R'],
  ['Edit `a/run.R`.', 'b/run.R'],
  ['Write `ran.log.old`.', 'ran.log'],
  ['Then build it.', 'bin/build'],
  ['修改 `旧数据.rda`。', '数据.rda'],
])('%j does not name %j', (text, path) => {
  expect(listed(text, [path]).unplanned).toEqual([path])
})

test('a moved file is changed under both its names', () => {
  const moved = file('lib/new.ts', { status: 'renamed', from: 'src/old.ts' })
  expect(listed('Move `src/old.ts`, and edit `gone.ts`.', [moved])).toEqual({
    asPlanned: ['lib/new.ts'],
    unchanged: ['gone.ts'],
  })
})

test('files that only left-out phases name are set apart', () => {
  const text =
    '## Phase 1: A\n\nEdit `a.ts` and `both.ts`.\n\n## Phase 2: B\n\nEdit `b.ts` and `both.ts`.\n\n## Files\n\n`a.ts`, `b.ts`'
  expect(listed(text, [], { division: divide(`# Plan\n\n${text}\n`, [[0]]) })).toEqual({
    unchanged: ['a.ts', 'both.ts'],
    leftOut: ['b.ts'],
  })
})

test('what is ignored, in a submodule or outside is never "not changed"', () => {
  const text =
    'Edit `dist/app.js`, `local.json`, `vendor/lib/a.c`, `../other/b.ts`, `/etc/app.toml`, `src/` and `c.ts`.'
  expect(listed(text, [], { unkept: ['dist/', 'config/local.json', 'vendor/lib/', 'src/cache/'] })).toEqual({
    unseen: ['dist/app.js', 'local.json', 'vendor/lib/a.c', '../other/b.ts', '/etc/app.toml'],
    unchanged: ['src/', 'c.ts'],
  })
})

test('nor is anything, without checkpoints', () => {
  expect(listed('Edit `a.ts` and `b.ts`.', ['a.ts'], { gap: { reason: 'no-git' } })).toEqual({
    asPlanned: ['a.ts'],
    unseen: ['b.ts'],
  })
})

test("the plan's own file is no unplanned change", () => {
  expect(listed('Go.', ['docs/PLAN.md', 'PLAN.md'], { planFile: '/repo/docs/PLAN.md' })).toEqual({
    planFile: ['docs/PLAN.md'],
    unplanned: ['PLAN.md'],
  })
})

const PATCH = [
  '*** Begin Patch',
  '*** Add File: 新 file.txt',
  '+one',
  '*** Update File: a.ts',
  '*** Move to: b.ts',
  '@@ function a()',
  ' kept',
  '-old',
  '+new',
  '*** Delete File: c.ts',
  '*** End Patch',
].join('\r\n')

test.each([[{ patch: PATCH }], [JSON.stringify({ input: PATCH })], [PATCH]])(
  'a call of apply_patch counts as edits: %#',
  call => {
    const reader = new TurnReader()
    reader.read({ type: 'turn/start', seq: 0, data: { turn: 1 } })
    reader.addEdit(1, 'apply_patch', call, undefined)
    expect(reader.turns[0].edits).toEqual([
      { seq: 1, path: '新 file.txt', hunks: [{ before: '', after: 'one\n' }] },
      { seq: 1, path: 'a.ts', hunks: [] },
      {
        seq: 1,
        path: 'b.ts',
        hunks: [
          { before: 'old\n', after: '' },
          { before: '', after: 'new\n' },
        ],
      },
      { seq: 1, path: 'c.ts', hunks: [] },
    ])
  },
)
