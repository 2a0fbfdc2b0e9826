/** Which files the whole run or one phase changed, in the order in which they should be read. */
import type { ChangedFile, Changes, Run, RunFiles, TestChange } from '../../host/contract.ts'

export interface FileToReview extends ChangedFile {
  /** What became of it, if it is an existing test or a file of a check. */
  test?: TestChange['kind']
}

/** Without a position, the whole run is meant. The result is null for a phase that has no work. */
export function changesIn(lists: RunFiles, position: number | undefined): Changes | null {
  if (position !== undefined) return lists.phases[position] ?? null
  const files = [...lists.asPlanned, ...lists.unplanned, lists.planFile ?? []].flat()
  return { ...lists, files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) }
}

export const hasDiff = (lists: RunFiles | undefined, position?: number) =>
  lists !== undefined && (changesIn(lists, position)?.files.some(({ status }) => status) ?? false)

/** Changed tests come first, since they say how much a check that passed is worth. */
export function filesToReview(files: ChangedFile[], phases: Pick<Run['phases'][number], 'tests'>[]): FileToReview[] {
  const kinds = new Map(phases.flatMap(({ tests }) => tests).map(({ path, kind }) => [path, kind]))
  const tests = files.flatMap(file => (kinds.has(file.path) ? { ...file, test: kinds.get(file.path) } : []))
  return [...tests, ...files.filter(({ path }) => !kinds.has(path))]
}
