/** This file works out the changes that a session's log shows, for where checkpoints do not reach. */
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { diffLines } from 'diff'
import type { ChangedFile, Changes } from '../../contract.ts'
import type { Edit, Location, Session, Turn } from '../../dsh/port.ts'
import type { Work } from './progress.ts'

export type LoggedChanges = Pick<Changes, 'files' | 'fileToolsOnly' | 'unlisted'>

/** A summary is what DSH said that a turn changed, shell edits included. */
export interface TurnSummary extends Pick<Changes, 'files' | 'unlisted'> {
  turn: number
}

/** The time to diff grows with the square of this limit. A hunk that differs by more counts as replaced whole. */
const MOST_EDITS = 1000

/** Returns the turns of some work, each with only the edits that belong to it. */
function turnsOf(session: Session, { entries, open }: Work): Turn[] {
  const [from, to] = [entries[0]?.seq ?? Infinity, open ? Infinity : (entries.at(-1)?.seq ?? -1)]
  return session
    .turns()
    .filter(({ endSeq }) => endSeq >= from && endSeq <= to)
    .map(turn => ({ ...turn, edits: turn.edits.filter(({ seq }) => seq >= from) }))
}

export const loggedEdits = (session: Session, work: Work): Edit[] => turnsOf(session, work).flatMap(turn => turn.edits)

/** Works the changes out from the file tools' calls, except in the turns that have one of DSH's `summaries`. */
export function loggedChanges(session: Session, work: Work, summaries: readonly TurnSummary[]): LoggedChanges {
  const summed = new Set(summaries.map(({ turn }) => turn))
  const others = turnsOf(session, work).filter(({ number }) => !summed.has(number))
  const location = session.location()
  const edits = others.flatMap(turn => turn.edits)
  return {
    files: summedByPath([...summaries.flatMap(({ files }) => files), ...edits.map(edit => fileOf(edit, location))]),
    unlisted: summaries.reduce((sum, { unlisted }) => sum + unlisted, 0),
    fileToolsOnly: summaries.length === 0 || others.some(turn => turn.mayHaveChanged),
  }
}

/** Counts an edit's lines. The path starts from the project, if the file lies within that. */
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

/** A file that comes twice loses its `status`, since no one diff shows both changes. */
export function summedByPath(files: ChangedFile[]): ChangedFile[] {
  return [...Map.groupBy(files, ({ path }) => path)]
    .map(([, same]) =>
      same.reduce((a, b) => ({ path: a.path, added: a.added + b.added, deleted: a.deleted + b.deleted })),
    )
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
}
