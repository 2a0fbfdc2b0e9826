// Random changes to a directory, with odd names, contents and modes.
import * as fs from 'node:fs'
import fc from 'fast-check'
import { treeOf } from '../../dsh/tree.ts'

const NAMES = ['a', 'A', 'b c', '计划', '-n', 'new\nline', '"q"\\', '*', ':(top)', '😀\t'].map(name =>
  Buffer.from(name),
)
// APFS refuses a name that is not UTF-8.
if (process.platform === 'linux') NAMES.push(Buffer.from([0xff, 0xfe]))

const path = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 })
const content = fc.oneof(
  fc.constantFrom('', 'a\r\nb\r\n', '\ufeff$Id$\n', 'same size 1', 'same size 2', 'done\n'.repeat(40_000)),
  fc.uint8Array(),
)
const mode = fc.constantFrom(0o644, 0o755, 0o600, 0o664, 0o444, 0o750)
const existing = fc.nat()
export const creation = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('write'), path, content, mode }) },
  fc.record({ kind: fc.constant('link'), path, target: fc.constantFrom('a', '..', '计划/none') }),
)
const edit = fc.oneof(
  creation,
  fc.record({ kind: fc.constant('rewrite'), existing, content }),
  fc.record({ kind: fc.constant('chmod'), existing, mode }),
  fc.record({ kind: fc.constant('move'), existing, path }),
  fc.record({ kind: fc.constant('remove'), existing }),
  fc.record({ kind: fc.constant('bury'), existing, content }),
)
export const edits = fc.array(edit, { maxLength: 6 })

const under = (folder, name) => Buffer.concat([Buffer.from(folder), Buffer.from('/'), Buffer.from(name)])
const remove = file => (fs.lstatSync(file).isDirectory() ? fs.rmSync(file, { recursive: true }) : fs.unlinkSync(file))

/** Removes whatever is in the way, so that files and folders take each other's places. */
function clear(directory, names) {
  let file = directory
  for (const [depth, name] of names.entries()) {
    file = under(file, name)
    const found = fs.lstatSync(file, { throwIfNoEntry: false })
    const isLast = depth === names.length - 1
    if (found && (isLast || !found.isDirectory())) remove(file)
    if (!isLast) fs.mkdirSync(file, { recursive: true })
  }
  return file
}

export function make(directory, change) {
  const all = Object.keys(treeOf(directory)).filter(name => name !== '.gitattributes')
  if ('existing' in change && all.length === 0) return
  const file = 'existing' in change && under(directory, Buffer.from(all[change.existing % all.length], 'latin1'))
  if (change.kind === 'write') {
    const created = clear(directory, change.path)
    fs.writeFileSync(created, change.content)
    fs.chmodSync(created, change.mode)
  } else if (change.kind === 'link') {
    fs.symlinkSync(change.target, clear(directory, change.path))
  } else if (change.kind === 'move') {
    fs.renameSync(file, under(directory, 'moving'))
    fs.renameSync(under(directory, 'moving'), clear(directory, change.path))
  } else if (change.kind === 'remove') {
    fs.unlinkSync(file)
  } else if (change.kind === 'bury') {
    fs.unlinkSync(file)
    fs.mkdirSync(file)
    fs.writeFileSync(under(file, 'a'), change.content)
  } else if (fs.lstatSync(file).isFile()) {
    fs.chmodSync(file, change.mode ?? 0o644)
    if (change.kind === 'rewrite') fs.writeFileSync(file, change.content)
  }
}
