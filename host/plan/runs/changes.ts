/** The files that a run changed, against those that its plan names. */
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { diffLines } from 'diff'
import type { ChangedFile, FileLists } from '../../contract.ts'
import type { Edit, Location, Session, TurnChanges } from '../../dsh/port.ts'
import { outline } from '../markdown/outline.ts'
import { namesPath } from '../markdown/named-paths.ts'
import type { Work } from './progress.ts'

export interface Changes extends Pick<FileLists, 'fileToolsOnly' | 'unlisted'> {
  files: ChangedFile[]
}

/** Diffing takes the square of this. A hunk that differs by more counts as replaced whole. */
const MOST_EDITS = 1000

/** By DSH's summaries where they were stored, and by the file tools' calls for every other turn. */
export function changesOf(session: Session, { entries, open }: Work, summaries: readonly TurnChanges[]): Changes {
  const [from, to] = [entries[0]?.seq ?? Infinity, open ? Infinity : (entries.at(-1)?.seq ?? -1)]
  const tracked = session.tracksChanges()
  const summed = new Set(summaries.map(({ turn }) => turn))
  const others = session
    .turns()
    .filter(({ number, endSeq }) => endSeq >= from && (endSeq <= to || open) && !summed.has(number))
  const location = session.location()
  // Where DSH tracks changes, a turn that ended without a summary made none.
  const edits = others
    .filter(turn => !tracked || turn.mayHaveChanged || turn.endSeq === Infinity)
    .flatMap(turn => turn.edits)
  return {
    files: summedByPath([
      ...summaries.flatMap(({ files }) => files),
      ...edits.filter(({ seq }) => seq >= from).map(edit => fileOf(edit, location)),
    ]),
    unlisted: summaries.reduce((sum, { unlisted }) => sum + unlisted, 0),
    fileToolsOnly: !tracked || others.some(turn => turn.mayHaveChanged && turn.endSeq !== Infinity),
  }
}

/** With the path as DSH's summaries have it. */
function fileOf({ path, hunks }: Edit, { directory, project }: Location): ChangedFile {
  const absolute = resolve(directory, path)
  const inside = relative(project, absolute)
  const file = {
    path: inside.split(sep)[0] === '..' || isAbsolute(inside) ? absolute : inside.replaceAll(sep, '/'),
    added: 0,
    deleted: 0,
  }
  for (const { before, after } of hunks) {
    const parts = diffLines(before, after, { ignoreNewlineAtEof: true, maxEditLength: MOST_EDITS }) ?? [
      ...diffLines(before, ''),
      ...diffLines('', after),
    ]
    for (const { added, removed, count } of parts) {
      if (added) file.added += count
      if (removed) file.deleted += count
    }
  }
  return file
}

function summedByPath(files: ChangedFile[]): ChangedFile[] {
  return [...Map.groupBy(files, ({ path }) => path)]
    .map(([, same]) =>
      same.reduce((a, b) => ({ path: a.path, added: a.added + b.added, deleted: a.deleted + b.deleted })),
    )
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
}

export function fileLists(plan: string, all: Changes[], directory: string): FileLists {
  const named = outline(plan).files
  const unchanged = new Set(named)
  const { asPlanned = [], unplanned = [] } = Object.groupBy(
    summedByPath(all.flatMap(({ files }) => files)),
    ({ path }) => {
      const names = named.filter(name => namesPath(name, path, directory))
      for (const name of names) unchanged.delete(name)
      return names.length > 0 ? 'asPlanned' : 'unplanned'
    },
  )
  return {
    asPlanned,
    unplanned,
    unchanged: [...unchanged],
    fileToolsOnly: all.some(({ fileToolsOnly }) => fileToolsOnly),
    unlisted: all.reduce((sum, { unlisted }) => sum + unlisted, 0),
  }
}
