// Which lines go into the commits, and what stays as the user had it.
import { chmodSync, mkdirSync, renameSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commitAll, treeOf } from '../../dsh/tree.ts'
import { lines, repository } from './repository.ts'

const changedLines = diff => diff.split('\n').filter(line => /^[-+](?![-+]{2})/.test(line))

describe("beside the user's work", () => {
  test('each phase gets a commit of its own lines, and what was staged or unstaged stays so', async () => {
    const { write, phase, commit, preview, git, log, status, directory } = repository({ shared: lines(), other: 'o' })
    write({ shared: lines({ 1: 'staged' }), other: 'staged' })
    git('add', '.')
    const users = { 1: 'staged', 12: 'unstaged' }
    write({ shared: lines(users), notes: 'untracked' })
    await phase({ shared: lines({ ...users, 4: 'one' }), new: 'n' })
    write({ shared: lines({ ...users, 4: 'one', 7: 'between' }) })
    await phase({ shared: lines({ ...users, 4: 'two', 7: 'between' }) })
    const onDisk = treeOf(directory, { times: true })

    expect((await preview()).files).toEqual([
      { path: 'new', status: 'added' },
      { path: 'shared', status: 'modified', shared: true },
    ])
    await commit()
    expect(log()).toEqual(['Phase 1: A new, M shared', 'Phase 2: M shared'])
    expect(git('show', 'HEAD~:shared')).toBe(lines({ 4: 'one' }))
    expect(git('show', 'HEAD:shared')).toBe(lines({ 4: 'two' }))
    expect(git('show', ':shared')).toBe(lines({ 1: 'staged', 4: 'two' }))
    expect(status()).toEqual(['M  other', 'MM shared', '?? notes'])
    expect(treeOf(directory, { times: true })).toEqual(onDisk)
    expect(await preview()).toMatchObject({ parts: [], omitted: [] })
  })

  test('one commit for all holds the sum, without what a later phase removed', async () => {
    const { phase, commit, log, remove, write } = repository({ a: 'a' })
    await phase({ a: 'A', scratch: 's' })
    await phase(() => (remove('scratch'), write({ b: 'b' })))
    expect((await commit({ messages: ['All'] })).commits).toMatchObject([{ subject: 'All', parts: [0, 1] }])
    expect(log()).toEqual(['All: M a, A b'])
  })

  test('a renamed file leaves their lines behind, and takes the staged ones along', async () => {
    const { write, phase, commit, git, at, log } = repository({ old: lines() })
    write({ old: lines({ 1: 'staged' }) })
    git('add', '.')
    write({ old: lines({ 1: 'staged', 12: 'unstaged' }) })
    await phase(() => {
      renameSync(at('old'), at('new'))
      write({ new: lines({ 1: 'staged', 6: 'run', 12: 'unstaged' }) })
    })
    await commit()
    expect(log()).toEqual(['Phase 1: A new, D old'])
    expect(git('show', 'HEAD:new')).toBe(lines({ 6: 'run' }))
    expect(changedLines(git('diff', '--cached'))).toEqual(['-1', '+staged'])
    expect(changedLines(git('diff'))).toEqual(['-12', '+unstaged'])
  })

  test("a line that the run wrote like one of theirs is the run's", async () => {
    const line = "import { parse } from './parser.ts'"
    const { write, phase, commit, log, at } = repository({ a: lines(), old: lines({ 2: 'old' }) })
    write({ a: lines({ 1: line }), old: lines({ 2: 'old', 12: 'a long line of their own' }) })
    await phase({ a: lines({ 1: line, 9: 'run' }), b: line })
    await phase(() => renameSync(at('old'), at('new')))
    await commit()
    expect(log()).toEqual(['Phase 1: M a, A b', 'Phase 2: A new, D old'])
  })

  test('their change of mode stays theirs, and a file that they hid from git stays hidden', async () => {
    const { write, phase, commit, git, at, status } = repository({ a: 'a', b: lines(), c: lines(), d: 'd' })
    chmodSync(at('a'), 0o755)
    git('update-index', '--assume-unchanged', 'b')
    git('update-index', '--skip-worktree', 'c')
    write({ b: lines({ 1: 'mine' }), c: lines({ 1: 'mine' }), planned: 'p' })
    git('add', '--intent-to-add', 'planned')
    await phase({ a: 'A', b: lines({ 1: 'mine', 9: 'run' }), c: lines({ 1: 'mine', 9: 'run' }) })
    await commit()
    expect(git('ls-tree', 'HEAD', 'a')).toMatch(/^100644/)
    expect(git('show', 'HEAD:a', 'HEAD:b', 'HEAD:c')).toBe(`A${lines({ 9: 'run' }).repeat(2)}`)
    expect(git('ls-files', '-v', 'b', 'c')).toBe('h b\nS c\n')
    expect(status()).toEqual([' M a', ' A planned'])
  })

  test('in a workspace below the top, paths start at the workspace', async () => {
    const files = { 'app/a': 'a', 'lib/b': 'b', '.gitattributes': '* text\n' }
    const { phase, preview, commit, write, git, log, status } = repository(files, top => join(top, 'app'))
    write({ '../lib/b': 'staged' })
    git('add', '../lib')
    await phase({ 'src/c': 'c\r\n' })
    expect((await preview()).files).toEqual([{ path: 'src/c', status: 'added' }])
    await commit()
    expect([log(), status()]).toEqual([['Phase 1: A app/src/c'], ['M  lib/b']])
    expect(git('show', 'HEAD:app/src/c')).toBe('c\n')
  })
})

test.each([
  {
    reason: 'overlaps',
    what: 'a line that the user had changed',
    before: ({ write }) => write({ a: lines({ 5: 'mine' }) }),
    work: ({ write }) => write({ a: lines({ 5: 'mine, and more' }) }),
  },
  {
    reason: 'overlaps',
    what: 'a binary file that the user had changed',
    before: ({ write }) => write({ a: lines({ 1: '\0' }) }),
    work: ({ write }) => write({ a: lines({ 1: '\0', 9: 'run' }) }),
  },
  {
    reason: 'staged',
    what: 'a line of which only the index has their version',
    before: ({ write, git }) => (write({ a: lines({ 5: 'mine' }) }), git('add', 'a'), write({ a: lines() })),
    work: ({ write }) => write({ a: lines({ 5: 'run' }) }),
  },
  {
    reason: 'staged',
    what: 'the removal of a file with staged changes',
    before: ({ write, git }) => (write({ a: lines({ 5: 'mine' }) }), git('add', 'a')),
    work: ({ remove }) => remove('a'),
  },
  {
    reason: 'staged',
    what: 'a file that was written over their staged line',
    before: ({ write, git }) => (write({ a: `${lines()}mine\n` }), git('add', 'a')),
    work: ({ write }) => write({ a: lines({ 1: 'run' }) }),
  },
  {
    reason: 'staged',
    what: 'a new file of which only the index has their version',
    paths: ['new'],
    before: ({ write, git, remove }) => (write({ new: 'mine' }), git('add', 'new'), remove('new')),
    work: ({ write }) => write({ new: 'run' }),
  },
  {
    reason: 'untracked',
    what: 'a file of theirs that git does not have',
    paths: ['notes'],
    before: ({ write }) => write({ notes: lines() }),
    work: ({ write }) => write({ notes: lines({ 5: 'run' }) }),
  },
  {
    reason: 'untracked',
    what: 'the renaming of such a file',
    paths: ['moved', 'notes'],
    before: ({ write }) => write({ notes: 'private' }),
    work: ({ at }) => renameSync(at('notes'), at('moved')),
  },
  {
    reason: 'moved',
    what: 'the splitting of a file with their lines',
    paths: ['a', 'part'],
    before: ({ write }) => write({ a: lines({ 5: 'password = "only mine"' }) }),
    work: ({ write, remove }) => (remove('a'), write({ part: '  password = "only mine"\n' })),
  },
  {
    reason: 'taken-back',
    what: 'what the user has discarded since',
    paths: ['a', 'junk'],
    work: ({ write }) => write({ a: 'run', junk: 'j' }),
    after: ({ git, remove }) => (git('checkout', 'a'), remove('junk')),
  },
  {
    reason: 'taken-back',
    what: 'the removal of a file that is there again',
    work: ({ remove }) => remove('a'),
    after: ({ write }) => write({ a: 'anew' }),
  },
  {
    reason: 'ignored',
    what: 'a new file that is ignored by now',
    paths: ['conf/.env'],
    work: ({ write }) => write({ 'conf/.env': 'secret' }),
    after: ({ write }) => write({ 'conf/.gitignore': '.env\n' }),
  },
  {
    reason: 'inner-repository',
    what: 'a file of a repository inside',
    paths: ['inner/b'],
    work: ({ write }) => write({ 'inner/b': 'b' }),
    after: ({ at }) => commitAll(at('inner')),
  },
  {
    reason: 'in-the-way',
    what: 'a folder in the place of a file that the user had removed',
    paths: ['a/b'],
    before: ({ remove }) => remove('a'),
    work: ({ write }) => write({ 'a/b': 'b' }),
  },
  {
    reason: 'name',
    what: 'a name that git refuses',
    paths: ['git~1/b'],
    work: ({ write }) => write({ 'git~1/b': 'b' }),
  },
])('$what is named and left out', async ({ reason, paths = ['a'], before, work, after }) => {
  const made = repository({ a: lines() })
  const { phase, write, preview, commit, git, log } = made
  before?.(made)
  await phase(() => (work(made), write({ kept: 'k' })))
  after?.(made)
  const staged = git('diff', '--cached')
  const shown = await preview()
  expect(shown.omitted).toEqual(paths.map(path => ({ path, reason })))
  await commit({}, shown)
  expect(log()).toEqual(['Phase 1: A kept'])
  expect(git('diff', '--cached')).toBe(staged)
})

test.each([
  ['as the work begins', 0, ['new']],
  ['just after it begins', 1, []],
  ['as it ends', 100, []],
  ['just after it ends', 101, ['new']],
])("a staged version written %s is the run's draft only within the work", async (_, offset, left) => {
  const { phase, write, git, remove, at, periods, preview } = repository()
  const from = 1_700_000_000_000
  const written = (from + offset + 0.5) / 1000
  write({ new: 'staged' })
  utimesSync(at('new'), written, written)
  git('add', 'new')
  remove('new')
  await phase({ new: 'final' })
  periods[0] = { from, to: from + 100 }
  expect((await preview()).omitted).toEqual(left.map(path => ({ path, reason: 'staged' })))
})

describe('what is committed already is not committed again', () => {
  test('when executors committed phases that overwrite each other', async () => {
    const { phase, write, remove, commit, directory, log, status } = repository({ a: lines() })
    await phase(() => (write({ a: lines({ 5: 'one' }), scratch: 's' }), commitAll(directory)))
    await phase(() => (write({ a: lines({ 5: 'two' }) }), remove('scratch'), commitAll(directory)))
    await phase({ a: lines({ 5: 'one' }) })
    await commit()
    expect([log(), status()]).toEqual([['Phase 3: M a'], []])
  })

  test('when an executor committed in the middle of its phase, and went on', async () => {
    const { phase, write, commit, directory, log, git, status } = repository()
    await phase({ a: 'first' })
    await phase(() => (write({ a: 'second', b: 'b' }), commitAll(directory), write({ a: 'third' })))
    await commit()
    expect([log(), status()]).toEqual([['Phase 2: M a'], []])
    expect(git('show', 'HEAD:a')).toBe('third')
  })

  test('when the user committed it all, and more', async () => {
    const { phase, write, commit, preview, directory } = repository({ a: lines() })
    await phase({ a: lines({ 5: 'one' }) })
    await phase({ a: lines({ 5: 'two' }) })
    write({ a: lines({ 5: 'two', 10: 'mine' }) })
    commitAll(directory)
    expect(await preview()).toMatchObject({ parts: [], files: [], omitted: [] })
    await expect(commit()).rejects.toThrow('nothing-to-commit')
  })

  test('when the user committed only the later change', async () => {
    const { phase, write, commit, directory, log, status } = repository({ a: lines() })
    await phase({ a: lines({ 2: 'one' }) })
    await phase({ a: lines({ 2: 'one', 9: 'two' }) })
    write({ a: lines({ 9: 'two' }) })
    commitAll(directory)
    write({ a: lines({ 2: 'one', 9: 'two' }) })
    await commit()
    expect([log(), status()]).toEqual([['Phase 1: M a'], []])
  })

  test('when a phase of fixes follows our own commits', async () => {
    const { phase, write, commit, log, git } = repository({ a: lines() })
    write({ a: lines({ 1: 'mine' }) })
    await phase({ a: lines({ 1: 'mine', 5: 'one' }) })
    await phase({ a: lines({ 1: 'mine', 5: 'two' }) })
    await commit()
    await phase({ a: lines({ 1: 'mine', 5: 'fixed' }) })
    await commit()
    expect(log()).toEqual(['Phase 1: M a', 'Phase 2: M a', 'Phase 3: M a'])
    expect(changedLines(git('diff', 'HEAD'))).toEqual(['-1', '+mine'])
  })

  test('and what an executor staged is no longer staged', async () => {
    const { phase, write, commit, git, at, log, status } = repository({
      a: lines(),
      old: lines({ 1: 'old' }),
      gone: 'g',
    })
    await phase(() => (write({ a: lines({ 5: 'one' }) }), git('add', 'a'), git('rm', '--quiet', 'gone')))
    await phase(() => {
      mkdirSync(at('to'))
      git('mv', 'old', 'to/new')
      write({ b: 'draft' })
      git('add', 'b')
      write({ 'a': lines({ 5: 'two' }), 'b': 'final', 'to/new': lines({ 1: 'new' }) })
    })
    await commit()
    expect([log(), status()]).toEqual([['Phase 1: M a, D gone', 'Phase 2: M a, A b, D old, A to/new'], []])
  })
})
