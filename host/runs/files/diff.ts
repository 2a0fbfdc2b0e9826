/** This file shows one changed file, line by line. */
import { isUtf8 } from 'node:buffer'
import { parsePatch } from 'diff'
import type { FileChange } from '../../checkpoints/compare.ts'
import type { Checkpoints } from '../../checkpoints/store.ts'
import { type DiffRequest, type FileDiff, type Hunk, LIMITS } from '../../contract.ts'
import { Refusal } from '../../contract/refusal.ts'
import type { Run } from '../model/run.ts'
import { changesAfterFailure } from './after-failure.ts'
import { keptChangesIn } from './changes.ts'
import { shownChange } from './compared.ts'
import type { FileServices } from './services.ts'

const isLink = (mode: number | undefined): boolean => mode !== undefined && (mode & 0o170000) === 0o120000

function hunksIn(patch: string): Hunk[] {
  return parsePatch(patch)
    .flatMap(({ hunks }) => hunks)
    .map(({ oldStart, newStart, newLines, lines }) => ({
      line: newLines > 0 ? newStart : oldStart,
      oldLine: oldStart,
      lines: lines.filter(line => !line.startsWith('\\')),
    }))
}

/** Shows a file that was added or deleted as one hunk. */
function wholeFile(text: string, sign: '+' | '-'): Hunk[] {
  const lines = text.replace(/\n$/, '').split('\n')
  return text === '' ? [] : [{ line: 1, oldLine: 1, lines: lines.map(line => sign + line) }]
}

/** Tells whether a hunk's two sides differ only in their line ends, and so look the same. */
function differsInLineEnds({ lines }: Hunk): boolean {
  const side = (sign: string): string =>
    lines.flatMap(line => (line.startsWith(sign) ? `${line.slice(1).replace(/\r$/, '')}\n` : [])).join('')
  return side('-') === side('+')
}

/** Builds one file's diff. A large diff is withheld unless `whole` is set. */
export async function diffOf(
  checkpoints: Checkpoints,
  directory: string,
  change: FileChange,
  whole: boolean,
): Promise<FileDiff> {
  const { before, after, binary, added, deleted } = change
  const modes = before && after && before.mode !== after.mode ? { before: before.mode, after: after.mode } : null
  const link = isLink(before?.mode) || isLink(after?.mode)
  const about: FileDiff = { file: shownChange(change), hunks: [], withheld: null, modes, notes: link ? ['link'] : [] }
  if (binary) return { ...about, withheld: 'binary' }
  if (added + deleted > LIMITS.diffLines) return { ...about, withheld: 'too-large' }

  const text =
    before && after
      ? await checkpoints.reader.patch(directory, before, after)
      : (await checkpoints.reader.read(directory, (before ?? after)!, LIMITS.diffBytes)).content
  if (!text || text.length > LIMITS.diffBytes) return { ...about, withheld: 'too-large' }
  const isLarge = added + deleted > LIMITS.diffLinesAtOnce || text.length > LIMITS.diffBytesAtOnce
  if (isLarge && !whole) return { ...about, withheld: 'large' }
  const hunks = before && after ? hunksIn(text.toString()) : wholeFile(text.toString(), after ? '+' : '-')
  if (hunks.some(differsInLineEnds)) about.notes.push('line-ends')
  else if (text.includes('\r\n')) about.notes.push('crlf')
  if (!isUtf8(text)) about.notes.push('not-utf8')
  return { ...about, hunks }
}

export async function diffIn(
  services: FileServices,
  run: Run,
  { position, path, whole, afterFailure }: DiffRequest,
): Promise<FileDiff> {
  const changes = await (afterFailure
    ? changesAfterFailure(services, run, position ?? 0)
    : keptChangesIn(services, run, position))
  const change = changes.find(other => other.path === path)
  if (!change) throw new Refusal('no-such-change')
  return diffOf(services.checkpoints, change.directory, change, whole)
}
