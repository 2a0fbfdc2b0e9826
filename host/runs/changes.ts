/** What a run's attempts changed: by their checkpoints, and by the file tools' calls wherever those do not reach. */
import { resolve } from 'node:path'
import type { FileChange } from '../checkpoints/compare.ts'
import { gapOf } from '../checkpoints/unkept.ts'
import type { ChangedFile, Changes, CheckpointGap, RunFiles } from '../contract.ts'
import type { Dsh } from '../dsh/port.ts'
import type { Services } from '../execution/services.ts'
import { type LoggedChanges, loggedChanges, summedByPath } from '../plan/runs/changes.ts'
import { fileLists } from '../plan/runs/file-lists.ts'
import { spansOf } from './checkpointed.ts'
import { maybeIgnored } from './ignored-names.ts'
import { workOf } from './observe.ts'
import { type Attempt, hasArrived, phaseCount, type Run } from './run.ts'
import { isWithin, keptDirectory, type Span } from './spans.ts'

/** One attempt's work. With a `gap` it has no spans. */
interface Reading {
  position: number
  spans: Span[]
  gap: CheckpointGap | null
  /** The files, and the folders with a final `/`, that its checkpoints leave out. */
  unkept: string[]
  /** What its log shows and its checkpoints do not. */
  logged: LoggedChanges
}

/** Of a turn that is running, the edits so far. */
async function loggedIn(dsh: Dsh, run: Run, { sessionId, seen, summaries }: Attempt): Promise<LoggedChanges> {
  const session = seen?.running
    ? await dsh.open(sessionId).catch((error: unknown) => void dsh.warn(String(error)))
    : undefined
  if (session) return loggedChanges(session, workOf(run, session), summaries)
  return seen?.changes ?? { files: summaries.flatMap(({ files }) => files), unlisted: 0, fileToolsOnly: true }
}

async function read(services: Services, run: Run, attempt: Attempt): Promise<Reading> {
  const { position } = attempt
  const [logged, kept] = await Promise.all([loggedIn(services.dsh, run, attempt), spansOf(services, run, [attempt])])
  const without = (gap: CheckpointGap): Reading => ({ position, spans: [], gap, unkept: [], logged })
  if ('gap' in kept) return without(kept.gap)

  const { directory, spans } = kept
  let unkept: string[]
  try {
    const all = await Promise.all(spans.map(({ after }) => services.checkpoints.unseen(directory, after)))
    unkept = [...new Set(all.flatMap(({ paths }) => paths))]
  } catch (error) {
    return without(gapOf(error))
  }
  const isUnkept = ({ path }: ChangedFile): boolean =>
    !isWithin(directory, resolve(run.setup.location.project, path)) ||
    unkept.some(other => other === path || (other.endsWith('/') && path.startsWith(other)))
  const files = logged.files.filter(isUnkept)
  return { position, spans, gap: null, unkept, logged: { files, unlisted: 0, fileToolsOnly: false } }
}

/** The attempts whose changes are still in the directory, at one phase or at all. */
function readAll(services: Services, run: Run, position?: number): Promise<Reading[]> {
  const inForce = run.attempts.filter(attempt => hasArrived(attempt) && !attempt.undone)
  const wanted = inForce.filter(attempt => position === undefined || attempt.position === position)
  return Promise.all(wanted.map(attempt => read(services, run, attempt)))
}

function compared({ checkpoints }: Services, run: Run, readings: Reading[]): Promise<FileChange[]> | FileChange[] {
  const spans = readings.flatMap(({ spans }) => spans).sort((a, b) => a.from - b.from)
  return spans.length > 0 ? checkpoints.compare(keptDirectory(run.setup.location), spans) : []
}

export function shownChange({ path, added, deleted, status, oldPath, binary }: FileChange): ChangedFile {
  return { path, added, deleted, status, ...(oldPath !== undefined && { from: oldPath }), ...(binary && { binary }) }
}

async function combined(services: Services, run: Run, readings: Reading[]): Promise<Changes> {
  const kept = await compared(services, run, readings)
  const logged = readings.map(reading => reading.logged)
  return {
    files: summedByPath([...kept.map(shownChange), ...logged.flatMap(({ files }) => files)]),
    gap: readings.find(({ gap }) => gap)?.gap ?? null,
    fileToolsOnly: logged.some(({ fileToolsOnly }) => fileToolsOnly),
    unlisted: logged.reduce((sum, { unlisted }) => sum + unlisted, 0),
  }
}

function byPhase(services: Services, run: Run, readings: Reading[]): Promise<RunFiles['phases']> {
  const byPosition = Map.groupBy(readings, ({ position }) => position)
  return Promise.all(
    Array.from({ length: phaseCount(run) }, async (_, position) => {
      const own = byPosition.get(position)
      return own ? combined(services, run, own) : null
    }),
  )
}

export async function changesByPhase(services: Services, run: Run): Promise<RunFiles['phases']> {
  return byPhase(services, run, await readAll(services, run))
}

/** What the checkpoints hold of one phase or of all, with both sides of each file. */
export async function keptChangesIn(services: Services, run: Run, position?: number): Promise<FileChange[]> {
  return compared(services, run, await readAll(services, run, position))
}

export async function filesOf(services: Services, run: Run): Promise<Omit<RunFiles, 'others'>> {
  const { location, division, planFile } = run.setup
  const readings = await readAll(services, run)
  const [whole, phases] = await Promise.all([combined(services, run, readings), byPhase(services, run, readings)])
  const planned = {
    plan: run.plan,
    division,
    planFile: planFile && resolve(location.directory, planFile),
    directory: keptDirectory(location),
  }
  const unkept = [...new Set(readings.flatMap(reading => reading.unkept))]
  const leftAlone = [...new Set(run.attempts.flatMap(attempt => attempt.leftAlone ?? []))].sort()
  const lists = fileLists(planned, whole, unkept, leftAlone)
  const since = run.attempts[0]?.seen?.progress.startedAt ?? 0
  const hidden = await maybeIgnored(planned.directory, unkept, lists.unchanged, since)
  const unchanged = lists.unchanged.filter(name => !hidden.includes(name))
  return { ...lists, unchanged, unseen: [...lists.unseen, ...hidden], phases }
}
