// A file's diff, from real checkpoints.
import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Checkpoints } from '../../host/checkpoints/store.ts'
import { LIMITS } from '../../host/contract.ts'
import { diffOf } from '../../host/runs/files/diff.ts'

const scratch = mkdtempSync(join(tmpdir(), 'great-plan-diff-'))
const directory = join(scratch, 'project')
const at = path => join(directory, path)
const numbered = count => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('')

/** Before and after. */
const FILES = {
  '-edited 文件\n.txt': [numbered(30), numbered(30).replace('line 20\n', '-- twenty\n')],
  'added.txt': [undefined, 'one\ntwo'],
  'deleted.txt': ['gone\n', undefined],
  'crlf.txt': ['a\nb\n', 'a\r\nb\r\n'],
  'windows.txt': ['a\r\nb\r\n', 'a\r\nc\r\n'],
  'shifted.txt': [numbered(30), `0\n${numbered(29)}`],
  'unended.txt': ['a\n', 'a'],
  'gbk.txt': ['a\n', Buffer.from([0xd6, 0xd0, 0x0a])],
  'image.png': [Buffer.from([0, 1]), Buffer.from([0, 2])],
  'large.txt': ['', numbered(LIMITS.diffLinesAtOnce + 1)],
  'long-line.txt': ['', 'x'.repeat(LIMITS.diffBytesAtOnce)],
  'too-large.txt': ['', numbered(LIMITS.diffLines + 1)],
  'old.txt': ['it moves\n', 'it moves\n'],
  'run.sh': ['ls\n', 'ls\n'],
}

let diff

beforeAll(async () => {
  for (const folder of ['project', 'home']) mkdirSync(join(scratch, folder))
  execFileSync('git', ['init', '--quiet'], { cwd: directory })
  const checkpoints = new Checkpoints(join(scratch, 'home'))
  function writeSide(side) {
    for (const [path, sides] of Object.entries(FILES)) {
      if (sides[side] === undefined) rmSync(at(path), { force: true })
      else writeFileSync(at(path), sides[side])
    }
  }
  writeSide(0)
  chmodSync(at('run.sh'), 0o644)
  const before = await checkpoints.take(directory)
  writeSide(1)
  renameSync(at('old.txt'), at('new.txt'))
  chmodSync(at('run.sh'), 0o755)
  symlinkSync('run.sh', at('link'))
  const changes = await checkpoints.reader.compare(directory, [{ before, after: await checkpoints.take(directory) }])
  diff = (path, whole = false) =>
    diffOf(
      checkpoints,
      directory,
      changes.find(change => change.path === path),
      whole,
    )
})
afterAll(() => rmSync(scratch, { recursive: true }))

const context = (...numbers) => numbers.map(number => ` line ${number}`)

test.each([
  [
    '-edited 文件\n.txt',
    {
      hunks: [{ line: 17, lines: [...context(17, 18, 19), '-line 20', '+-- twenty', ...context(21, 22, 23)] }],
      notes: [],
    },
  ],
  ['added.txt', { file: { status: 'added', added: 2 }, hunks: [{ line: 1, lines: ['+one', '+two'] }], notes: [] }],
  ['deleted.txt', { file: { status: 'deleted', deleted: 1 }, hunks: [{ line: 1, lines: ['-gone'] }] }],
  ['new.txt', { file: { status: 'renamed', from: 'old.txt' }, hunks: [], withheld: null }],
  ['run.sh', { hunks: [], modes: { before: 0o100644, after: 0o100755 } }],
  ['link', { hunks: [{ lines: ['+run.sh'] }], notes: ['link'] }],
  ['crlf.txt', { notes: ['line-ends'] }],
  ['windows.txt', { notes: ['crlf'] }],
  [
    'shifted.txt',
    {
      hunks: [
        { line: 1, oldLine: 1 },
        { line: 28, oldLine: 27 },
      ],
    },
  ],
  ['unended.txt', { notes: ['line-ends'] }],
  ['gbk.txt', { notes: ['not-utf8'] }],
  ['image.png', { file: { binary: true }, hunks: [], withheld: 'binary' }],
  ['large.txt', { hunks: [], withheld: 'large' }],
  ['long-line.txt', { hunks: [], withheld: 'large' }],
])('%j says what it is', async (path, expected) => {
  expect(await diff(path)).toMatchObject(expected)
})

test('a large diff comes whole on request, and one past the limit never', async () => {
  expect((await diff('large.txt', true)).hunks[0].lines).toHaveLength(LIMITS.diffLinesAtOnce + 1)
  expect(await diff('too-large.txt', true)).toMatchObject({ hunks: [], withheld: 'too-large' })
})
