// All of the commits are made, or none.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitAll, treeOf } from '../../dsh/tree.ts'
import { repository } from './repository.ts'
import { runUnconfined } from './unconfined.ts'

/** Two phases, beside a change that the user has staged. */
async function ready() {
  const made = repository({ a: 'a', mine: 'm' })
  made.write({ mine: 'staged' })
  made.git('add', 'mine')
  await made.phase({ a: 'one' })
  await made.phase({ a: 'two', b: 'b' })
  return { ...made, shown: await made.preview() }
}

const STATUS_BEFORE = [' M a', 'M  mine', '?? b']
const BOTH = ['Phase 1: M a', 'Phase 2: M a, A b']

/** Objects that nothing names are no change. */
const stateOf = top => Object.entries(treeOf(join(top, '.git'))).filter(([path]) => !path.startsWith('objects/'))

function conflict({ git, write, directory }, ...command) {
  git('stash', '--include-untracked')
  git('switch', '-c', 'other')
  write({ mine: 'other' })
  commitAll(directory)
  git('switch', 'main')
  write({ mine: 'main' })
  commitAll(directory)
  expect(() => git(...command)).toThrow()
}

test.each<any>([
  ['no-identity', ({ git }) => git('config', '--unset', 'user.email')],
  ['git-in-progress: merge', made => conflict(made, 'merge', 'other')],
  ['git-in-progress: rebase', made => conflict(made, 'rebase', 'other')],
  ['git-in-progress: cherry-pick', made => conflict(made, 'cherry-pick', 'other')],
  ['unmerged-files', made => conflict(made, 'stash', 'pop')],
  ['index-locked', ({ write }) => write({ '.git/index.lock': '' })],
])('%s is shown in the preview, and refused', async (refusal, arrange) => {
  const made = await ready()
  arrange(made)
  const before = stateOf(made.top)
  expect((await made.preview()).obstacle.code).toBe(refusal.split(':')[0])
  await expect(made.commit({}, made.shown)).rejects.toThrow(refusal)
  expect(stateOf(made.top)).toEqual(before)
})

test.each<any>([
  ['head-moved', ({ git }) => git('commit', '-m', 'Mine')],
  ['head-moved', ({ git }) => git('switch', '-c', 'other')],
  ['commits-changed', ({ remove }) => remove('b')],
])('%s since the preview is refused', async (refusal, arrange) => {
  const made = await ready()
  arrange(made)
  const before = stateOf(made.top)
  await expect(made.commit({}, made.shown)).rejects.toThrow(refusal)
  expect(stateOf(made.top)).toEqual(before)
})

test('a bad order changes nothing', async () => {
  const { commit, shown, top, git } = await ready()
  git('branch', 'team/topic')
  const before = stateOf(top)
  const refusalOf = order => commit(order, shown).catch(({ message }) => message)
  for (const branch of ['', 'a b', '-f', 'HEAD', 'a..b', '@{-1}', 'a\0', 'refs/heads/a']) {
    expect(await refusalOf({ branch })).toBe('branch-invalid')
  }
  for (const branch of ['Team/Topic', 'team', 'team/topic/more']) {
    expect(await refusalOf({ branch })).toBe('branch-taken: team/topic')
  }
  expect(await refusalOf({ messages: ['One', ' \r\n'] })).toBe('message-empty')
  expect(await refusalOf({ messages: ['x'.repeat(10_001)] })).toBe('message-too-long')
  expect(await refusalOf({ messages: ['1', '2', '3'] })).toBe('bad-request: messages')
  expect(await refusalOf({ announce: () => Promise.reject(new Error('full')) })).toMatch(/full/)
  expect(stateOf(top)).toEqual(before)
})

test('a .git file that leads to some other repository is not followed', async () => {
  const [{ phase, preview, remove, write }, other] = [repository(), repository()]
  await phase({ a: 'a' })
  remove('.git')
  write({ '.git': `gitdir: ${other.at('.git')}\n` })
  await expect(preview()).rejects.toThrow('repository-elsewhere')
})

test('a double click makes them once', async () => {
  const { commit, shown, log, at } = await ready()
  const outcomes = await Promise.allSettled([commit({}, shown), commit({}, shown)])
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected'])
  expect(log()).toEqual(BOTH)
  expect(readdirSync(at('.git')).filter(name => /great-plan|lock/.test(name))).toEqual([])
})

test.each<any>([
  ['a refreshed index is no obstacle', ({ git }) => git('update-index', '--index-version', '4'), BOTH, ['M  mine']],
  ['what is staged is not lost', ({ git }) => git('reset', '--quiet'), [], [' M a', ' M mine', '?? b']],
  ['a commit is not overwritten', ({ git }) => git('commit', '-m', 'Mine'), ['Mine: M mine'], [' M a', '?? b']],
])('while they are being signed, %s', async (_, act, log, status) => {
  const made = await ready()
  await Promise.allSettled([made.commit({ announce: async () => act(made) }, made.shown)])
  expect([made.log(), made.status()]).toEqual([log, status])
})

test.each([undefined, 'topic'])('if git cannot move the branch %s, all is put back', async branch => {
  const { commit, shown, sandbox, git, log, status } = await ready()
  const locked = { exitCode: 128, stdout: Buffer.alloc(0), stderr: 'cannot lock ref' }
  sandbox.run = async order => (order.argv.includes('commit: Phase 2') ? locked : runUnconfined(order))
  await expect(commit({ branch }, shown)).rejects.toThrow('git-failed: cannot lock ref')
  expect([git('branch'), log(), status()]).toEqual(['* main\n', [], STATUS_BEFORE])
})

test('if HEAD is locked, no new branch stays behind', async () => {
  const { commit, shown, write, git, status } = await ready()
  write({ '.git/HEAD.lock': '' })
  await expect(commit({ branch: 'topic' }, shown)).rejects.toThrow(/^git-failed: .*HEAD\.lock/s)
  expect([git('branch'), status()]).toEqual(['* main\n', STATUS_BEFORE])
})

test('between any two calls of git, a crash would leave all the commits or none, and no lock', async () => {
  const { commit, shown, sandbox, log, status, at } = await ready()
  const seen = new Set()
  const look = () => seen.add(JSON.stringify([log(), status(), readdirSync(at('.git')).includes('index.lock')]))
  const announce = async () => void (sandbox.run = order => (look(), runUnconfined(order).finally(look)))
  await commit({ branch: 'topic', announce }, shown)
  expect([...seen].map(state => JSON.parse(state as string))).toEqual([
    [[], STATUS_BEFORE, false],
    [[], ['M  a', 'A  b', 'M  mine'], false],
    [BOTH, ['M  mine'], false],
  ])
})

test('after a crash that left the work staged, the commits can still be made', async () => {
  const { commit, git, log, status } = await ready()
  git('add', 'a', 'b')
  await commit()
  expect([log(), status()]).toEqual([BOTH, ['M  mine']])
})
