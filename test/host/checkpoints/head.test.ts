// Git's state in a checkout, held against what git itself says.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { dotGitOf, git, writeFiles } from '../../dsh/tree.ts'
import { project } from './project.ts'

/** A repository with no commit yet, on `main`. */
function unborn(...options) {
  const where = project()
  const { directory, at, write, checkpoints } = where
  fs.rmSync(at('.git'), { recursive: true })
  const run = (...args) => git(directory, ...args).trim()
  run('init', ...options)
  run('symbolic-ref', 'HEAD', 'refs/heads/main')
  function commit(subject, ...more) {
    write({ [subject]: subject })
    run('add', '--all')
    run('commit', '--message', subject, ...more)
    return run('rev-parse', 'HEAD')
  }
  const { heads } = checkpoints
  const subjectsSince = async head => (await heads.commitsSince(directory, head)).map(({ subject }) => subject)
  return { ...where, heads, run, commit, subjectsSince, head: () => heads.headOf(directory) }
}

const [major, minor] = git('.', '--version').match(/\d+/g).map(Number)
/** Each with the release of git 2 that can first make it. */
const FORMATS = [
  { name: 'SHA-1', options: [], since: 0 },
  { name: 'SHA-256', options: ['--object-format=sha256'], since: 29 },
  { name: 'reftables', options: ['--ref-format=reftable'], since: 45 },
]

describe.for(FORMATS)('with $name', ({ options, since }) => {
  test.beforeEach(({ skip }) => skip(major === 2 && minor < since, `It takes git 2.${since} to make one.`))

  test('the branch and the commit are known: unborn, packed, detached, and below a linked worktree', async () => {
    const { scratch, heads, run, commit, head } = unborn(...options)
    expect(await head()).toEqual({ branch: 'main', commit: null, logged: 0 })
    const first = commit('one')
    run('checkout', '-b', '功能/登录\u3000')
    const second = commit('two')
    expect(await head()).toMatchObject({ branch: '功能/登录\u3000', commit: second })
    run('pack-refs', '--all')
    expect(await head()).toMatchObject({ branch: '功能/登录\u3000', commit: second })
    run('checkout', '--detach', first)
    expect(await head()).toMatchObject({ branch: null, commit: first })

    const linked = join(scratch, 'linked')
    run('worktree', 'add', linked, 'main')
    writeFiles(linked, { 'below/a': '' })
    const below = await heads.headOf(join(linked, 'below'))
    expect(below).toMatchObject({ branch: 'main', commit: first })
    commit('elsewhere')
    git(linked, 'commit', '--allow-empty', '--message', 'here')
    expect(await heads.commitsSince(linked, below)).toMatchObject([{ subject: 'here' }])
  })

  test('commits that were made count, and those that were only reached or were replaced do not', async () => {
    const { scratch, directory, heads, run, commit, head, subjectsSince } = unborn(...options)
    const atFirst = await head()
    const first = commit('one')
    expect(await heads.commitsSince(directory, atFirst)).toEqual([{ id: first, subject: 'one' }])
    const [picked, mailed, merged, ahead] = ['picked', 'mailed', 'merged', 'ahead'].map(name => {
      run('checkout', '-b', name, first)
      return commit(name)
    })
    fs.writeFileSync(join(scratch, 'patch'), git(directory, 'format-patch', '-1', '--stdout', mailed))
    run('checkout', 'main')

    const before = await head()
    run('merge', 'ahead')
    run('reset', '--hard', first)
    run('cherry-pick', '--ff', ahead)
    expect(await subjectsSince(before)).toEqual([])
    const typo = commit('typo')
    commit('修复 it', '--amend')
    run('cherry-pick', picked)
    run('revert', '--no-edit', 'HEAD')
    run('am', join(scratch, 'patch'))
    run('merge', 'merged', '--message', 'Join')
    run('commit', '--allow-empty', '--allow-empty-message', '--message', '')
    const last = commit('last')
    run('checkout', 'ahead')
    expect(await subjectsSince(before)).toEqual(['修复 it', 'picked', 'Revert "picked"', 'mailed', 'Join', '', 'last'])

    const asked = [last, typo, merged, 'f'.repeat(last.length), '--all', first]
    expect(await heads.holdsCommits(directory, asked)).toEqual([first])
    run('checkout', 'main')
    expect(await heads.holdsCommits(directory, asked)).toEqual([last, merged, first])
  })

  test('what is staged is named from the directory', async () => {
    const { directory, heads, run, commit, write, at } = unborn(...options)
    write({ '子/a': '1', '子/b': '1', '子/c': '1' })
    expect(await heads.stagedIn(directory)).toEqual([])
    run('add', '子/a')
    expect(await heads.stagedIn(directory)).toEqual(['子/a'])
    commit('one')
    run('update-index', '--split-index')
    write({ 'one': '2', '子/a': '2', '子/c': '2', '子/intended': '' })
    run('add', 'one', '子/a')
    run('add', '--intent-to-add', '子/intended')
    run('mv', '子/b', '子/新')
    expect(await heads.stagedIn(at('子'))).toEqual(['a', 'b', '新'])
  })
})

test('after a rebase the new commits count in place of the old ones', async () => {
  const { directory, heads, run, commit, head } = unborn()
  commit('one')
  run('branch', 'work')
  commit('theirs')
  run('checkout', 'work')
  const before = await head()
  const fixed = commit('mine')
  run('commit', '--allow-empty', '--fixup', fixed)
  run('-c', 'sequence.editor=true', 'rebase', '--interactive', '--autosquash', 'main')
  expect(await heads.commitsSince(directory, before)).toEqual([{ id: run('rev-parse', 'HEAD'), subject: 'mine' }])
})

test('old entries that the reflog has dropped meanwhile hide no commit and add none', async () => {
  const { run, commit, head, subjectsSince } = unborn()
  for (const name of ['one', 'two', 'three']) commit(name)
  const before = await head()
  for (const name of ['four', 'five']) commit(name)
  run('reflog', 'delete', 'HEAD@{4}')
  expect(await subjectsSince(before)).toEqual(['four', 'five'])
})

test('a shallow clone is read, with nothing of it run or written', async () => {
  const { scratch, home, directory, heads, run, commit } = unborn()
  const [first, second] = [commit('one'), commit('two')]
  const [clone, spy, trace] = ['clone', 'spy', 'ran'].map(name => join(scratch, name))
  run('clone', '--depth=1', `file://${directory}`, clone)
  const before = await heads.headOf(clone)
  git(clone, 'commit', '--allow-empty', '--message', 'three')
  git(clone, 'update-index', '--split-index')
  git(clone, 'rm', 'one')
  fs.writeFileSync(spy, `#!/bin/sh\ntouch '${trace}'\n`, { mode: 0o755 })
  git(clone, 'config', 'core.fsmonitor', spy)
  const dotGit = dotGitOf(clone)

  expect(await heads.commitsSince(clone, before)).toMatchObject([{ subject: 'three' }])
  expect(await heads.holdsCommits(clone, [first, second])).toEqual([second])
  expect(await heads.stagedIn(clone)).toEqual(['one'])
  expect(dotGitOf(clone)).toEqual(dotGit)
  expect(fs.existsSync(trace)).toBe(false)
  expect(fs.readdirSync(join(home, 'great-plan/borrowed'))).toEqual([])
})

test('outside a repository, and in a damaged one, nothing is claimed', async () => {
  const { home, directory, heads, write, commit, head } = unborn()
  commit('one')
  expect([await heads.headOf(home), await heads.stagedIn(home)]).toEqual([undefined, undefined])
  write({ '.git/index': 'damaged' })
  expect(await heads.stagedIn(directory)).toBeUndefined()
  for (const text of ['', 'damaged', 'ref: refs/../../one\n']) {
    write({ '.git/HEAD': text })
    expect(await head()).toBeUndefined()
  }
})

test("what is uncommitted is what git's status lists, and none of the repository's programs runs for it", async () => {
  const { directory, scratch, at, write, heads, run, commit } = unborn()
  write({ 'sub/kept': '1', 'edited': '1', 'gone': '1', 'touched': '1', '.gitattributes': '* filter=own' })
  expect(await heads.uncommittedAround(directory)).toContain('sub/')
  commit('one')
  expect(await heads.uncommittedAround(directory)).toEqual([])

  write({ 'edited': '22', 'touched': '1', '暂存 的': '1', 'new/file': '1', 'private': '1' })
  write({ '.git/info/exclude': 'private' })
  fs.rmSync(at('gone'))
  run('add', '暂存 的')
  fs.chmodSync(at('sub/kept'), 0o755)
  run('config', 'core.fileMode', 'false')
  const ran = join(scratch, 'ran')
  for (const key of ['core.fsmonitor', 'filter.own.clean']) run('config', key, `touch '${ran}'; cat`)
  const index = fs.readFileSync(at('.git/index'))
  expect(await heads.uncommittedAround(at('sub'))).toEqual(['edited', 'gone', '暂存 的', 'new/'])
  expect([fs.existsSync(ran), fs.readFileSync(at('.git/index')).equals(index)]).toEqual([false, true])
})
