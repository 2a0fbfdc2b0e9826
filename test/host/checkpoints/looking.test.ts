// A checkpoint after the first asks git only what it must, and misses nothing for that.
import { spawn } from 'node:child_process'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { Checkpoints } from '../../../host/checkpoints/store.ts'
import { git, writeFiles } from '../../dsh/tree.ts'
import { project } from './project.ts'

vi.mock(import('node:child_process'), async original => {
  const real = await original()
  return { ...real, spawn: vi.fn(real.spawn) }
})
vi.mock(import('node:fs'), async original => {
  const real = await original()
  return { ...real, lstatSync: vi.fn(real.lstatSync), statfsSync: vi.fn(real.statfsSync) }
})
afterEach(() => {
  vi.resetAllMocks()
  vi.unstubAllEnvs()
  vi.useRealTimers()
})

const commandsRun = () =>
  spawn.mock.calls.map(([, args]) => args.find(arg => /^[a-z-]+$/.test(arg) && !arg.startsWith('-')))

/**
 * A clock that the file system shares, and that stands still between ticks. So a write leaves the times of another one
 * in the same tick, as it may on a real disk.
 */
function coarseClock() {
  const lstat = fs.lstatSync.getMockImplementation()
  const probe = join(project().scratch, 'probe')
  const diskTime = () => (fs.writeFileSync(probe, 'x'), lstat(probe).ctimeMs)
  const ends = []
  const tickOf = time => 1001 + 100 * ends.filter(end => end < time).length
  vi.useFakeTimers({ toFake: ['Date'], now: tickOf(Infinity) })
  fs.lstatSync.mockImplementation((...args) => {
    const stats = lstat(...args)
    return stats && Object.assign(stats, { ctimeMs: tickOf(stats.ctimeMs), mtimeMs: tickOf(stats.mtimeMs) })
  })
  return function tick() {
    ends.push(diskTime())
    while (diskTime() <= ends.at(-1));
    vi.setSystemTime(tickOf(Infinity))
  }
}

/** A project, and a look at it that tells which git commands it ran. */
async function watched(files) {
  const tick = coarseClock()
  const where = project(files)
  let last
  async function look() {
    spawn.mockClear()
    last = await where.checkpoints.take(where.directory, last)
    return commandsRun()
  }
  for (let round = 0; round < 2; round++) {
    tick()
    await look()
  }
  return { ...where, tick, look }
}

test('git is run only for what has changed', async () => {
  const { tick, look, write } = await watched({ '.gitignore': 'dist/\n', 'dist/out': '', 'src/a': '1' })
  write({ 'dist/more': '' })
  expect(await look()).toEqual([])
  write({ 'src/a': '2' })
  expect(await look()).toEqual(['fast-import'])
  expect(await look()).toEqual([])
  write({ 'src/b': '' })
  tick()
  expect(await look()).toEqual(['status', 'fast-import'])
  expect(await look()).toEqual([])
})

test('a file that is made just after git has listed its folder is in the next checkpoint', async () => {
  const { directory, checkpoints, tick, look, write } = await watched({ 'src/a': '1' })
  write({ b: '' })
  tick()
  const real = spawn.getMockImplementation()
  spawn.mockImplementationOnce((...args) =>
    real(...args).on('exit', () => {
      write({ 'src/late': '' })
      tick()
    }),
  )
  expect(await look()).toEqual(['status', 'fast-import'])
  expect(checkpoints.sizeOf(directory)).toBe(2)
  await look()
  expect(checkpoints.sizeOf(directory)).toBe(3)
})

test('a file that is written again in the same tick, at the same size, is stored again', async () => {
  const { look, write } = await watched({ a: '1' })
  for (const text of ['2', '3']) {
    write({ a: text })
    expect(await look()).toEqual(['fast-import'])
  }
})

// Only on Linux is a disk known by the type that statfs gives.
test.runIf(process.platform === 'linux')("on FAT, which keeps no folder's times, git lists each time", async () => {
  const real = fs.statfsSync.getMockImplementation()
  fs.statfsSync.mockImplementation(folder => ({ ...real(folder), type: 0x4d44 }))
  const { look } = await watched({ a: '1' })
  expect(await look()).toEqual(['status'])
})

const folder = fc.constantFrom('', 'a', 'a/b', 'dist', '子')
const file = fc.tuple(folder, fc.constantFrom('x', 'X.LOG', 'x.log', 'b')).map(names => join(...names))
const rules = fc.constantFrom('', '*.log', 'dist/', 'b/ ', '!x*\n', '*\n!*/', '.gitignore\nx', '/a')
const ruleFile = fc.oneof(
  folder.map(name => join(name, '.gitignore')),
  fc.constantFrom('.git/info/exclude', '../git/ignore', '../rules'),
)
const change = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(fc.constant('write'), file, fc.constantFrom('1', '2')) },
  { weight: 3, arbitrary: fc.tuple(fc.constant('write'), ruleFile, rules) },
  fc.tuple(fc.constant('write'), fc.constantFrom('a/.git/HEAD'), fc.constantFrom('broken', 'ref: refs/heads/a\n')),
  fc.tuple(fc.constant('remove'), fc.oneof(file, ruleFile, fc.constantFrom('a', 'dist', 'a/.git', 'a/.git/refs'))),
  fc.tuple(fc.constant('mkdir'), folder),
  fc.tuple(fc.constant('move'), fc.constantFrom('a', 'dist', 'x'), fc.constantFrom('dist', '子')),
  fc.tuple(fc.constant('chmod'), file),
  fc.tuple(fc.constant('init'), fc.constantFrom('a', 'dist')),
  fc.tuple(fc.constant('track'), file),
  fc.tuple(
    fc.constant('write'),
    fc.constantFrom('../.gitconfig', '.git/included'),
    fc.constantFrom('', '[core]\nexcludesFile = ~/rules\n', '[core]\nignorecase\n'),
  ),
)

function make(directory, [kind, path, more]) {
  const at = join(directory, path)
  const isFile = fs.existsSync(at) && fs.statSync(at).isFile()
  const makeFolder = name => {
    for (let each = name; each !== dirname(each); each = dirname(each)) {
      if (fs.existsSync(each) && fs.statSync(each).isFile()) fs.rmSync(each)
    }
    fs.mkdirSync(name, { recursive: true })
  }
  if (kind === 'write') {
    makeFolder(dirname(at))
    if (!isFile) fs.rmSync(at, { recursive: true, force: true })
    fs.writeFileSync(at, more)
  }
  if (kind === 'mkdir' || kind === 'init') makeFolder(at)
  if (kind === 'init')
    writeFiles(at, { '.git/HEAD': 'ref: refs/heads/a\n', '.git/objects/.keep': '', '.git/refs/.keep': '' })
  if (kind === 'remove' && fs.existsSync(at)) fs.rmSync(at, { recursive: true })
  if (kind === 'move' && fs.existsSync(at) && !fs.existsSync(join(directory, more)))
    fs.renameSync(at, join(directory, more))
  if (kind === 'chmod' && isFile) fs.chmodSync(at, 0o700)
  if (kind === 'track' && isFile) git(directory, 'update-index', '--add', '--replace', path)
}

/** Histories that leave the times of each folder with a file in it as they are, which few random ones do. */
const QUIET = [
  ['', ['write', '.gitignore', '*.log']],
  ['in', ['write', '.gitignore', '*.log']],
  ['', ['mkdir', '子'], ['write', '子/x', '1']],
  ['', ['init', 'a'], ['write', '.gitignore', '*.log'], ['write', 'a/.git/HEAD', 'broken'], ['init', 'a']],
].map(([below, ...changes]) => [changes.map(each => ({ change: each, ticksBefore: true, ticksAfter: true })), below])

test('whatever happens between them, a later checkpoint is the one that a first would be', async () => {
  const step = fc.record({ change, ticksBefore: fc.boolean(), ticksAfter: fc.boolean() })
  const steps = fc.array(step, { minLength: 8, maxLength: 12 })
  let looksWithoutListing = 0
  await fc.assert(
    fc.asyncProperty(steps, fc.constantFrom('', '', 'in'), async (history, below) => {
      vi.resetAllMocks()
      const tick = coarseClock()
      const where = project({ '.gitignore': 'dist/', 'in/a/x': '1', 'in/x.log': '1', 'a/x': '1', 'a/x.log': '1' })
      const { scratch, home, checkpoints } = where
      const directory = join(where.directory, below)
      for (const name of ['HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, scratch)
      git(directory, 'config', 'include.path', 'included')
      tick()
      await checkpoints.take(directory)
      for (const [at, { change: next, ticksBefore, ticksAfter }] of history.entries()) {
        if (ticksBefore) tick()
        const isOfRepository = /^\.(?:git\/|\.\/)/.test(next[1]) || (next[1] === '.gitignore' && ticksAfter)
        make(isOfRepository ? where.directory : directory, next)
        if (ticksAfter) tick()
        spawn.mockClear()
        const warm = await checkpoints.take(directory)
        if (!commandsRun().includes('status')) looksWithoutListing++
        fs.mkdirSync(join(home, `${at}`))
        expect(warm, `after step ${at}`).toBe(await new Checkpoints(join(home, `${at}`)).take(directory))
      }
    }),
    { seed: 8472, examples: QUIET, numRuns: QUIET.length + Number(process.env.PROPERTY_RUNS ?? 6) },
  )
  expect(looksWithoutListing).toBeGreaterThan(10)
})
