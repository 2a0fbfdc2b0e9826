// The commits are made as the user's own git would make them, but for its hooks.
import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { freeBranchName } from '../../../host/commits/branches.ts'
import { dotGitOf, git as gitIn, setIdentity } from '../../dsh/tree.ts'
import { lines, repository } from './repository.ts'

test('they have its identity, a message is only text, and no hook runs', async () => {
  const { phase, commit, git, write, at, scratch } = repository()
  for (const hook of ['pre-commit', 'post-commit', 'reference-transaction', 'post-index-change', 'post-checkout']) {
    write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch '${scratch}/ran'\n` })
    chmodSync(at(`.git/hooks/${hook}`), 0o755)
  }
  git('config', 'core.fsmonitor', `touch '${scratch}/ran'`)
  git('config', 'i18n.commitEncoding', 'GBK')
  await phase({ a: 'a' })
  const subject = `--amend 计划 😀 $(touch ran) "'\``
  await commit({ messages: [`\uFEFF ${subject}  \r\n\r\n\r\n# Why\r\n`], branch: ' 计划/$(x);😀 ' })
  expect(existsSync(join(scratch, 'ran'))).toBe(false)
  const ada = '李 Ada <ada@example.com> \\d+ \\S+'
  const [head, ...message] = git('cat-file', 'commit', 'HEAD').split('\n\n')
  expect(head).toMatch(new RegExp(`\nauthor ${ada}\ncommitter ${ada}$`))
  expect(message).toEqual([subject, '# Why\n'])
  expect(git('branch', '--show-current')).toBe('计划/$(x);😀\n')
})

test('they are signed if it signs, and not made if that fails', async () => {
  const { phase, commit, preview, git, scratch, log, status } = repository()
  const key = join(scratch, 'key')
  const settings = { 'commit.gpgSign': 'yes', 'gpg.format': 'ssh', 'user.signingKey': key }
  for (const [name, value] of Object.entries(settings)) git('config', name, value)
  await phase({ a: 'a' })
  expect((await preview()).signs).toBe(true)
  await expect(commit()).rejects.toThrow('signing-failed')
  expect([log(), status()]).toEqual([[], ['?? a']])
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key])
  await commit()
  expect(git('cat-file', 'commit', 'HEAD')).toContain('BEGIN SSH SIGNATURE')
})

test("GnuPG is told to take no lock, which the sandbox would deny it beside the user's keys", async () => {
  const { phase, commit, git, write, at } = repository()
  const gpg = ".git/Ada's tools/gpg2"
  write({ [gpg]: `#!/bin/sh\ncat > /dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\necho "signed with $1"\n` })
  chmodSync(at(gpg), 0o755)
  git('config', 'commit.gpgSign', 'true')
  git('config', 'gpg.openpgp.program', at(gpg))
  await phase({ a: 'a' })
  await commit()
  expect(git('cat-file', 'commit', 'HEAD')).toContain('\ngpgsig signed with --lock-never\n')
})

test("with autocrlf, the run's lines are merged into a file that has other line ends on disk", async () => {
  const { phase, commit, git, write, status } = repository({ a: lines(), kept: 'as\r\nit was\r\n' })
  const crlf = replaced => lines(replaced).replaceAll('\n', '\r\n')
  git('config', 'core.autocrlf', 'true')
  write({ a: crlf({ 1: 'mine' }) })
  await phase({ a: crlf({ 1: 'mine', 8: 'run' }), kept: 'as\r\nit is\r\n' })
  await commit()
  expect(git('show', 'HEAD:a', 'HEAD:kept')).toBe(`${lines({ 8: 'run' })}as\r\nit is\r\n`)
  expect(status()).toEqual([' M a'])
})

describe('a filter', () => {
  test("applies even if it is a script of the project's and its attribute is uncommitted", async () => {
    const { phase, commit, git, write } = repository({ 'tools/strip': 'sed /secret/d\n' })
    git('config', 'filter.strip.clean', 'sh tools/strip')
    write({ 'conf/.gitattributes': '*.ini filter=strip\n' })
    await phase({ 'conf/a.ini': 'one\nsecret\n' })
    await phase({ 'conf/a.ini': 'two\nsecret\n' })
    await commit()
    expect(git('show', 'HEAD~:conf/a.ini', 'HEAD:conf/a.ini')).toBe('one\ntwo\n')
  })

  test('that fails lets nothing through', async () => {
    const { phase, preview, git } = repository({ '.gitattributes': '* filter=strip\n' })
    git('config', 'filter.strip.clean', 'no-such-program')
    await phase({ a: 'secret' })
    await expect(preview()).rejects.toThrow(/^git-failed: .*no-such-program/s)
  })

  test('that a phase brings in applies from then on', async () => {
    const { phase, commit, git } = repository({ b: 'b' })
    git('config', 'filter.upper.clean', 'tr a-z A-Z')
    await phase({ a: 'one' })
    await phase({ '.gitattributes': '? filter=upper\n' })
    await phase({ a: 'three', b: 'bb' })
    await commit()
    expect(git('show', 'HEAD~2:a', 'HEAD:a', 'HEAD:b')).toBe('oneTHREEBB')
  })
})

test('a preview leaves the git directory as it was', async () => {
  const { phase, preview, write, directory } = repository({ a: lines() })
  write({ a: lines({ 1: 'mine' }) })
  await phase({ a: lines({ 1: 'mine', 8: 'run' }), b: 'b' })
  const before = dotGitOf(directory)
  expect((await preview()).files).toHaveLength(2)
  expect(dotGitOf(directory)).toEqual(before)
})

describe('they go', () => {
  test('on a new branch, from which git finds the way back', async () => {
    const { phase, commit, git, log, status } = repository()
    await phase({ a: 'a' })
    expect(await commit({ branch: 'topic' })).toMatchObject({ branch: 'topic' })
    expect([log(), status()]).toEqual([['Phase 1: A a'], []])
    git('switch', '-')
    expect([git('branch', '--show-current'), log()]).toEqual(['main\n', []])
  })

  test.each([undefined, 'topic'])('on a detached HEAD, or from there on the branch %s', async branch => {
    const { phase, commit, git, log } = repository()
    git('switch', '--detach')
    await phase({ a: 'a' })
    await commit({ branch })
    expect([git('branch', '--show-current').trim(), log()]).toEqual([branch ?? '', ['Phase 1: A a']])
    expect(git('rev-list', '--count', 'main')).toBe('1\n')
  })

  test.each([
    ['sha1', undefined],
    ['sha256', 'topic'],
  ])('into a new %s repository that has no commit and no index', async (hash, branch) => {
    const { phase, commit, git, log, status, remove, directory } = repository()
    remove('.git')
    git('init', `--object-format=${hash}`, '--initial-branch=first')
    setIdentity(directory)
    await phase({ a: 'a' })
    await phase(() => remove('a'))
    await commit({ branch })
    expect([log(), status()]).toEqual([['Phase 1: A a', 'Phase 2: D a'], []])
    expect(git('branch')).toBe(`* ${branch ?? 'first'}\n`)
  })

  test('into a submodule that is the workspace', async () => {
    const inner = repository({ a: 'a' }).top
    const { phase, commit, log, directory } = repository({}, top => {
      gitIn(top, '-c', 'protocol.file.allow=always', 'submodule', 'add', inner, 'inner')
      return join(top, 'inner')
    })
    setIdentity(directory)
    await phase({ a: 'A' })
    await commit()
    expect(log()).toEqual(['Phase 1: M a'])
  })

  test('on the branch of a linked worktree, with a split index and a sparse checkout', async () => {
    const { phase, commit, git, log, status, top } = repository({ 'in/a': 'a', 'out/b': 'b' }, main => {
      gitIn(main, 'worktree', 'add', '-b', 'side', '../linked')
      return join(main, '../linked')
    })
    git('sparse-checkout', 'set', 'in')
    git('config', 'core.splitIndex', 'true')
    git('update-index', '--split-index')
    await phase({ 'in/a': 'A' })
    await commit()
    expect([log(), status()]).toEqual([['Phase 1: M in/a'], []])
    expect(git('ls-files', '-t')).toBe('H in/a\nS out/b\n')
    expect(gitIn(top, 'rev-list', '--count', 'main')).toBe('1\n')
  })
})

test("a remote's default branch is known, and a proposed name is free", async () => {
  const { phase, preview, git } = repository()
  git('update-ref', 'refs/remotes/origin/trunk', 'HEAD')
  git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk')
  git('branch', 'Add-a-缓存/old')
  await phase({ a: 'a' })
  const { branches } = await preview()
  expect(branches.defaults).toContain('trunk')
  expect(freeBranchName(branches, 'Add a “缓存”…')).toBe('add-a-缓存-2')
  expect(freeBranchName(branches, '🙂')).toBe('plan')
  expect(freeBranchName(branches, 'word '.repeat(30))).toBe(Array(9).fill('word').join('-'))
})
