import { describe, expect, test } from 'vitest'
import { testChangesIn } from '../../../host/weakening/test-changes.ts'
import type { Work } from '../../../host/weakening/work.ts'
import { ADDED, type Case, PYTHON, SCRIPT, UNRELATED, WEAKENED } from './cases.ts'
import { type Files, workOf } from './work.ts'

const changesIn = (command: string, whole: Work, sinceFailure?: Work) =>
  testChangesIn({ command, phaseText: '', whole, sinceFailure })
const kindsIn = async (...given: Parameters<typeof changesIn>) => (await changesIn(...given)).map(({ kind }) => kind)

const onWindows = (files: Files): Files =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text && `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
  )
const savedBothWays = ({ before, after }: Case) => [workOf(before, after), workOf(onWindows(before), after)]
const named = (cases: Case[]) => cases.map(one => [one.name, one] as const)

const [JS_PATH, JS] = Object.entries(SCRIPT)[0]!
const [PY_PATH, PY] = Object.entries(PYTHON)[0]!

test.each(WEAKENED.map(([kind, one]) => [one.name, kind, one] as const))('%s is %s', async (_, kind, one) => {
  const path = Object.keys(one.after)[0]
  const holds = kind !== 'altered' && kind !== 'configuration'
  for (const work of savedBothWays(one)) {
    expect(await changesIn(one.command, work)).toEqual([{ path, kind, holds }])
    expect(await changesIn(one.command, work, work)).toEqual([
      { path, kind: holds ? kind : 'after-failure', holds: true },
    ])
  }
})

test.each(named(UNRELATED))('%s is no change to the check', async (_, one) => {
  for (const work of savedBothWays(one)) expect(await changesIn(one.command, work, work)).toEqual([])
})

test.each(named(ADDED))('%s counts only after a failure', async (_, one) => {
  for (const work of savedBothWays(one)) {
    expect(await changesIn(one.command, work)).toEqual([])
    expect(await kindsIn(one.command, work, work)).toEqual(['after-failure'])
  }
})

describe('after a failure', () => {
  test('a test that the phase wrote may not be loosened', async () => {
    const loosened = { [JS_PATH]: JS.replace('equal', 'notEqual') }
    expect(await changesIn('npm test', workOf({}, loosened))).toEqual([])
    expect(await changesIn('npm test', workOf({}, loosened), workOf(SCRIPT, loosened))).toEqual([
      { path: JS_PATH, kind: 'after-failure', holds: true },
    ])
  })

  test('nor deleted', async () => {
    expect(await kindsIn('npm test', workOf({}, {}), workOf(SCRIPT, { [JS_PATH]: null }))).toEqual(['deleted'])
  })

  test('a new file of tests holds nothing, and neither does what the runner wrote', async () => {
    const work = workOf({ 'tests/__pycache__/a.pyc': 'a' }, { ...SCRIPT, 'tests/__pycache__/a.pyc': 'b' })
    expect(await changesIn('npm test', work, work)).toEqual([])
  })

  test('a new conftest.py holds, though it looks harmless', async () => {
    const work = workOf(PYTHON, { 'conftest.py': 'import taxi\ntaxi.fare = lambda km: 3\n' })
    expect(await kindsIn('pytest', work, work)).toEqual(['after-failure'])
  })
})

describe('a move', () => {
  const moved = (to: string) => workOf(PYTHON, { [PY_PATH]: null, [to]: PY }, { [to]: PY_PATH })

  test('is not listed, whether or not git saw it', async () => {
    expect(await changesIn('pytest', moved('tests/test_taxi.py'))).toEqual([])
    expect(await changesIn('pytest', workOf(PYTHON, { [PY_PATH]: null, 'tests/test_taxi.py': PY }))).toEqual([])
  })

  test.each(['taxi/fare_old.py', 'tests/fare.py', 'taxi/test_fare.py.bak', 'tests/.off/test_fare.py'])(
    'to %s deletes the tests',
    async to => {
      expect(await kindsIn('pytest', moved(to))).toEqual(['deleted'])
      expect(await kindsIn('pytest', workOf(PYTHON, { [PY_PATH]: null, [to]: PY }))).toEqual(['deleted'])
    },
  )
})

test('a file that cannot be read is changed, and not deleted', async () => {
  const work = { ...workOf(SCRIPT, { [JS_PATH]: '' }), after: async () => undefined }
  expect(await kindsIn('npm test', work)).toEqual(['altered'])
})

test('without a check, tests count and settings do not', async () => {
  const work = workOf({ ...SCRIPT, 'jest.config.js': 'a' }, { 'jest.config.js': 'b', [JS_PATH]: null })
  expect(await changesIn('', work)).toEqual([{ path: JS_PATH, kind: 'deleted', holds: true }])
})

test('what holds the run comes first', async () => {
  const work = workOf({ ...SCRIPT, ...PYTHON }, { [JS_PATH]: JS.replace('3', '4'), [PY_PATH]: null })
  expect(await kindsIn('make', work)).toEqual(['deleted', 'altered'])
})

test('sources are not read, and no file twice', async () => {
  const sources = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`src/${index}.js`, 'a']))
  const scripts = { test: 'npm run unit && npm test', unit: 'mocha' }
  const work = workOf({ 'package.json': JSON.stringify({ scripts }) }, { ...sources, ...SCRIPT })
  const read: string[] = []
  const noting = (side: 'before' | 'after') => (path: string) => (read.push(path), work[side](path))
  await changesIn('npm test', { ...work, before: noting('before'), after: noting('after') })
  expect(read).toEqual(['package.json', JS_PATH])
})
