/**
 * This file works out what a run's attempts changed: by their checkpoints, and by the file tools' calls wherever those
 * do not reach.
 */
import { relative, resolve, sep } from 'node:path'
import { gapOf } from '../../checkpoints/unkept.ts'
import type { Changes, CheckpointGap, RunFiles } from '../../contract.ts'
import type { Dsh } from '../../dsh/port.ts'
import { digestOf } from '../../hash.ts'
import { fileLists } from '../../plan/work/file-lists.ts'
import { type LoggedChanges, loggedChanges, summedByPath } from '../../plan/work/logged-changes.ts'
import { attemptsFrom, isSetAside } from '../model/attempts.ts'
import { baseOf, byCheckout, isWithin } from '../model/checkouts.ts'
import { type Attempt, isFinishedFor, phaseCount, type Run } from '../model/run.ts'
import { isWork, type Span } from '../model/spans.ts'
import { lateChangesOf } from '../model/tests-record.ts'
import { workOf } from '../observation/observe.ts'
import { changesAfterFailure } from './after-failure.ts'
import { spansOf, unseenIn } from './attempt-spans.ts'
import { asidesIn, type KeptChange, shownChange, unlessEmpty, workIn } from './compared.ts'
import { maybeIgnored } from './ignored-names.ts'
import type { FileServices } from './services.ts'
import { waitsAfter } from './waits.ts'

/**
 * A reading tells what one attempt changed. With a `gap` it has no spans, unless the gap is one file that was too
 * large.
 */
interface Reading {
  position: number
  spans: Span[]
  /** Others changed files in these, while the run waited. They are read only for the user's own lists. */
  waits?: Span[]
  gap: CheckpointGap | null
  /** The attempt's checkpoints leave out these files and folders. A folder ends in `/`. */
  unkept: string[]
  /** The attempt's log shows these changes, and its checkpoints do not. */
  logged: LoggedChanges
  /** Returns the reading as the log alone gives it. */
  without(gap: CheckpointGap): Reading
}

/** Returns the changes that an attempt's log shows. A turn that is running gives its edits so far. */
async function loggedIn(dsh: Dsh, run: Run, attempt: Attempt): Promise<LoggedChanges> {
  const { sessionId, seen, summaries = [] } = attempt
  const session =
    (seen?.running || seen?.stale) && !(isFinishedFor(run, attempt) && seen.changes)
      ? await dsh.open(sessionId).catch((error: unknown) => void dsh.warn(String(error)))
      : undefined
  if (session) return loggedChanges(session, workOf(run, session), summaries)
  return seen?.changes ?? { files: summaries.flatMap(({ files }) => files), unlisted: 0, fileToolsOnly: true }
}

async function read(services: FileServices, run: Run, attempt: Attempt): Promise<Reading> {
  const { position } = attempt
  const [logged, kept] = await Promise.all([loggedIn(services.dsh, run, attempt), spansOf(services, run, [attempt])])
  const without = (gap: CheckpointGap): Reading => ({ position, spans: [], gap, unkept: [], logged, without })
  const { spans, gaps } = kept
  if (gaps[0]) return without(gaps[0])

  let unseen: Awaited<ReturnType<typeof unseenIn>>
  try {
    unseen = await unseenIn(services, run, spans)
  } catch (error) {
    return without(gapOf(error))
  }
  const base = baseOf(run)
  const checkouts = byCheckout(run, spans).map(([directory]) => directory)
  // One checkout may ignore the folder that holds another.
  const unkept = unseen.paths.filter(path => !checkouts.some(checkout => isWithin(resolve(base, path), checkout)))
  const files = logged.files.flatMap(file => {
    const absolute = resolve(run.setup.location.project, file.path)
    const path = relative(base, absolute).replaceAll(sep, '/')
    if (!checkouts.some(checkout => isWithin(checkout, absolute))) {
      return { ...file, path: isWithin(base, absolute) ? path : absolute }
    }
    const isUnkept = unkept.some(other => other === path || (other.endsWith('/') && path.startsWith(other)))
    return isUnkept ? { ...file, path } : []
  })
  return {
    position,
    spans,
    gap: unseen.gap ?? null,
    unkept,
    logged: { files, unlisted: 0, fileToolsOnly: false },
    without,
  }
}

/** Lists the attempts whose changes are still in the directory: those of one phase, or all of them. */
const inForce = (run: Run, position?: number): Attempt[] =>
  attemptsFrom(run, 0).filter(attempt => position === undefined || attempt.position === position)

const readAll = (services: FileServices, run: Run): Promise<Reading[]> =>
  Promise.all(inForce(run).map(attempt => read(services, run, attempt)))

async function compared(services: FileServices, run: Run, readings: Reading[]): Promise<Changes> {
  const spans = readings.flatMap(reading => reading.spans)
  const kept = await workIn(services, run, spans)
  const logged = readings.map(reading => reading.logged)
  return {
    files: summedByPath([...kept.map(shownChange), ...logged.flatMap(({ files }) => files)]),
    gap: readings.find(({ gap }) => gap)?.gap ?? null,
    fileToolsOnly: logged.some(({ fileToolsOnly }) => fileToolsOnly),
    unlisted: logged.reduce((sum, { unlisted }) => sum + unlisted, 0),
    ...(await asidesIn(services, run, [...spans, ...readings.flatMap(({ waits = [] }) => waits)], kept)),
  }
}

/** Checkpoints that cannot be read cost their diffs, and hold up nothing that asks what changed. */
async function combined(services: FileServices, run: Run, readings: Reading[]): Promise<Changes> {
  try {
    return await compared(services, run, readings)
  } catch (error) {
    const logged = readings.map(reading => (reading.spans.length > 0 ? reading.without(gapOf(error)) : reading))
    return compared(services, run, logged)
  }
}

function byPhase(services: FileServices, run: Run, readings: Reading[]): Promise<RunFiles['phases']> {
  const byPosition = Map.groupBy(readings, ({ position }) => position)
  return Promise.all(
    Array.from({ length: phaseCount(run) }, async (_, position) => {
      const own = byPosition.get(position)
      return own ? combined(services, run, own) : null
    }),
  )
}

export async function changesByPhase(services: FileServices, run: Run): Promise<RunFiles['phases']> {
  return byPhase(services, run, await readAll(services, run))
}

/** Returns what the checkpoints hold of one phase or of all, with both sides of each file. */
export async function keptChangesIn(services: FileServices, run: Run, position?: number): Promise<KeptChange[]> {
  const kept = await Promise.all(inForce(run, position).map(attempt => spansOf(services, run, [attempt])))
  const spans = kept.flatMap(({ spans: own, gaps }) => (gaps.length > 0 ? [] : own))
  return workIn(services, run, spans)
}

async function withLateChanges(services: FileServices, run: Run, position: number, changes: Changes): Promise<Changes> {
  try {
    const afterFailure = (await changesAfterFailure(services, run, position)).map(shownChange)
    return { ...changes, ...unlessEmpty({ afterFailure }) }
  } catch (error) {
    return { ...changes, gap: changes.gap ?? gapOf(error) }
  }
}

export async function filesOf(services: FileServices, run: Run): Promise<Omit<RunFiles, 'others'>> {
  const { location, division, planFile } = run.setup
  const readings = await Promise.all(
    inForce(run).map(async attempt => {
      const [reading, waits] = await Promise.all([read(services, run, attempt), waitsAfter(services, run, attempt)])
      return reading.spans.length > 0 ? { ...reading, waits } : reading
    }),
  )
  const [whole, own] = await Promise.all([combined(services, run, readings), byPhase(services, run, readings)])
  const phases = await Promise.all(own.map((changes, at) => changes && withLateChanges(services, run, at, changes)))
  const planned = {
    plan: run.plan,
    division,
    planFile: planFile && resolve(location.directory, planFile),
    directory: baseOf(run),
  }
  const unkept = [...new Set(readings.flatMap(reading => reading.unkept))]
  const leftAlone = [
    ...new Set(run.attempts.flatMap(attempt => (isSetAside(attempt) && attempt.leftAlone) || [])),
  ].sort()
  const lists = fileLists(planned, whole, unkept, leftAlone)
  const since = run.attempts[0]?.seen?.progress.startedAt ?? 0
  const hidden = await maybeIgnored(planned.directory, unkept, lists.unchanged, since)
  const unchanged = lists.unchanged.filter(name => !hidden.includes(name))
  const pairs = [
    ...readings.map(({ spans }) => spans.filter(isWork)),
    ...run.attempts.map(({ tests }) => lateChangesOf(tests)),
  ]
  const stamp = digestOf(pairs.flat().map(({ before, after }) => before + after))
  return { ...lists, unchanged, unseen: [...lists.unseen, ...hidden], phases, stamp }
}
