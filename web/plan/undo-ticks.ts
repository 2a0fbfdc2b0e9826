/** Which files of an undo are ticked. */
import type { UndoConsent, UndoFile, UndoPreview } from '../../host/contract.ts'

/** The user's choices by path. A tick holds the state of the file that they saw, and null is an untick. */
export type Ticks = ReadonlyMap<string, string | null>

/** Without a stamp, a file with a conflict is known to be the same only while all the files are. */
function stateOf({ path, action, conflict }: UndoFile, { stamps, digest }: UndoPreview): string {
  return conflict ? `${action} ${conflict} ${stamps?.[path] ?? digest}` : action
}

export function withTicks(ticks: Ticks, preview: UndoPreview, files: UndoFile[], ticked: boolean): Ticks {
  const changed = new Map(ticks)
  for (const file of files) changed.set(file.path, ticked ? stateOf(file, preview) : null)
  return changed
}

/** An untick always holds. A tick holds only for the file as the user saw it. */
export function tickedIn(preview: UndoPreview, ticks: Ticks, atFirst: 'safe' | 'none'): Set<string> {
  function isTicked(file: UndoFile) {
    const tick = ticks.get(file.path)
    if (tick === null || file.conflict === 'blocked') return false
    return tick === stateOf(file, preview) || (atFirst === 'safe' && !file.conflict)
  }
  return new Set(preview.files.filter(isTicked).map(({ path }) => path))
}

export function consentTo({ files, digest }: UndoPreview, ticked: ReadonlySet<string>): UndoConsent {
  const overwrite = files.filter(({ path, conflict }) => conflict && ticked.has(path)).map(({ path }) => path)
  const keep = files.filter(({ path, conflict }) => !conflict && !ticked.has(path)).map(({ path }) => path)
  return { digest, overwrite, ...(keep.length > 0 && { keep }) }
}
