/** This file works out the files that a run changed, against those that its plan names. */
import { isAbsolute, posix, relative, resolve } from 'node:path'
import type { ChangedFile, Changes, FileLists } from '../../contract.ts'
import { namesPath } from '../markdown/named-paths.ts'
import { outline } from '../markdown/outline.ts'
import { phaseTexts } from '../markdown/spans.ts'
import type { Division } from '../phases/division.ts'
import { folded, mentionsIn } from './mentions.ts'

export interface Planned {
  plan: string
  division?: Division
  /** This is the plan's own file. */
  planFile?: string
  /** All paths are relative to this directory. */
  directory: string
}

/**
 * Returns the files that only left-out phases name. A list of all the plan's files, outside any phase, does not count.
 */
function namedForLeftOut(plan: string, division: Division | undefined): Set<string> {
  if (!division?.skipped.length) return new Set()
  const skipped = new Set(division.skipped.map(({ line }) => line))
  const texts = phaseTexts(plan, [...skipped, ...division.phases.flat().map(({ line }) => line)])
  const namedIn = (leftOut: boolean): Set<string> =>
    new Set(
      texts.filter(({ line }) => skipped.has(line) === leftOut).flatMap(({ text }) => outline(text.trimStart()).files),
    )
  const running = namedIn(false)
  return new Set([...namedIn(true)].filter(name => !running.has(name)))
}

/**
 * Finds the `names` that cover a path. A quick search for each name's last piece spares most files of a huge change the
 * full match.
 */
export function namesCovering(names: readonly string[], directory: string): (path: string) => string[] {
  const pieces = names.map(
    name =>
      folded(name)
        .match(/[^/*.@~]+/g)
        ?.at(-1) ?? '',
  )
  return path => {
    const whole = folded(path)
    return names.filter((name, index) => whole.includes(pieces[index]!) && namesPath(name, path, directory))
  }
}

/** Finds the plan's names that lie outside the directory, or at or under something that checkpoints leave out. */
function outOfSight(names: string[], unkept: readonly string[], directory: string): Set<string> {
  const isOutside = (name: string): boolean => {
    const path = relative(directory, resolve(directory, name))
    return name.startsWith('~') || /^\.\.(?:[\\/]|$)/.test(path) || isAbsolute(path)
  }
  const unkeptAround = namesCovering(unkept, directory)
  const namesAround = namesCovering(names, directory)
  // A folder is in sight even if something in it is ignored.
  const naming = (path: string): string[] =>
    namesAround(path).filter(name => namesPath(posix.basename(name), posix.basename(path)))
  return new Set([...names.filter(name => isOutside(name) || unkeptAround(name).length > 0), ...unkept.flatMap(naming)])
}

/** `unkept` are the files and folders that were there, and that the checkpoints leave out. */
export function fileLists(
  { plan, division, planFile, directory }: Planned,
  { files, ...sight }: Changes,
  unkept: readonly string[],
  leftAlone: string[] = [],
): FileLists {
  const named = outline(plan).files
  const untouched = new Set(named)
  const namesOf = namesCovering(named, directory)
  const isMentioned = mentionsIn(plan, directory)
  const leftOut = namedForLeftOut(plan, division)
  const hidden = outOfSight(named, unkept, directory)
  const ownFile = planFile && resolve(directory, planFile)

  function listOfChanged({ path, from }: ChangedFile): 'own' | 'asPlanned' | 'unplanned' {
    const paths = from === undefined ? [path] : [path, from]
    const names = paths.flatMap(namesOf)
    for (const name of names) untouched.delete(name)
    if (ownFile && paths.some(each => resolve(directory, each) === ownFile)) return 'own'
    return names.length > 0 || paths.some(isMentioned) ? 'asPlanned' : 'unplanned'
  }
  function listOfUntouched(name: string): 'leftOut' | 'unseen' | 'unchanged' {
    if (leftOut.has(name)) return 'leftOut'
    return sight.gap || hidden.has(name) ? 'unseen' : 'unchanged'
  }

  const { own, asPlanned = [], unplanned = [] } = Object.groupBy(files, listOfChanged)
  for (const name of leftAlone.flatMap(namesOf)) untouched.delete(name)
  const rest = { unchanged: [], unseen: [], leftOut: [], ...Object.groupBy(untouched, listOfUntouched) }
  return {
    asPlanned,
    unplanned,
    ...rest,
    planFile: own?.[0] ?? null,
    ...sight,
    ...(leftAlone.length > 0 && { leftAlone }),
  }
}
