/** Looks at what a phase did to the tests, and puts them back. */
import { isUtf8 } from 'node:buffer'
import { posix, relative, sep } from 'node:path'
import type { FileChange, Pair } from '../../checkpoints/compare.ts'
import type { Version } from '../../checkpoints/trees.ts'
import { LIMITS, type TestChange } from '../../contract.ts'
import { orRefuse, Refusal, refuseIf } from '../../contract/refusal.ts'
import { join } from '../../prompts/quoting.ts'
import { textOfPhase } from '../../prompts/runs/brief.ts'
import { heaviestOf, testChangesIn } from '../../weakening/test-changes.ts'
import type { Read, Work } from '../../weakening/work.ts'
import { attemptIn, gapIn, hasArrived, isAtWork } from '../model/attempts.ts'
import { baseOf, checkoutOf, isWithin, seenFrom } from '../model/checkouts.ts'
import { type Attempt, checkOf, fixesAt, isGuarded, type Run } from '../model/run.ts'
import { isWork, type PlacedPair, type Span, type Undo } from '../model/spans.ts'
import { type Failure, failuresOf, holdingTests, type LateChange, lateChangesOf } from '../model/tests-record.ts'
import { locationOf } from '../model/workplace.ts'
import { spansOf } from './attempt-spans.ts'
import { currentBranch, obstacleOfBranch } from './git-state.ts'
import { loggedWork } from './logged-work.ts'
import type { FileServices } from './services.ts'

/** This is a phase's own work in the checkout in which it last changed files. */
interface PhaseWork {
  directory: string
  spans: Span[]
  changes: FileChange[]
  /** This is what the phase has changed since each of its failed checks, oldest first. */
  sinceFailures: { pair: Pair; changes: FileChange[] }[]
}

interface Findings {
  changes: TestChange[]
  afterFailure: LateChange[]
}

const pathsOf = ({ path, oldPath }: FileChange): string[] => (oldPath === undefined ? [path] : [path, oldPath])

/** A new attempt that starts from the files as they are answers for what the ones before it did to them. */
const attemptsAt = ({ attempts }: Run, { position }: Attempt): Attempt[] =>
  attempts.filter(attempt => hasArrived(attempt) && !attempt.undone && attempt.position === position)

async function workSince(
  { checkpoints: { reader } }: FileServices,
  { directory, checkpoint, at }: Failure,
  spans: Span[],
): Promise<PhaseWork['sinceFailures']> {
  const later = spans.filter(({ to }) => to > at)
  if (later.length === 0) return []
  // A span can reach across the failure, and a file that changed on both sides of that may end as it began.
  const stretches = later.map(({ before, after, from }) => ({ before: from <= at ? checkpoint : before, after }))
  const own = new Set((await Promise.all(stretches.map(stretch => reader.edited(directory, stretch)))).flat())
  const pair = { before: checkpoint, after: later.at(-1)!.after }
  return [{ pair, changes: (await reader.compare(directory, [pair])).filter(({ path }) => own.has(path)) }]
}

async function workOfPhase(services: FileServices, run: Run, attempt: Attempt): Promise<PhaseWork | undefined> {
  const { checkpoints } = services
  const attempts = attemptsAt(run, attempt)
  const all = (await spansOf(services, run, attempts)).spans.filter(isWork)
  const last = all.findLast(({ before, after, hasEdits }) => before !== after || hasEdits)
  if (!last) return undefined
  const directory = checkoutOf(run, last)
  const spans = all.filter(span => checkoutOf(run, span) === directory)
  const failures = attempts.flatMap(({ tests }) => failuresOf(tests)).filter(one => one.directory === directory)
  const sinceFailures = (await Promise.all(failures.map(failure => workSince(services, failure, spans)))).flat()
  return { directory, spans, changes: await checkpoints.reader.compare(directory, spans), sinceFailures }
}

/** `folder` is the check's directory within the checkout, from which the paths of a `Work` start. */
function readable({ checkpoints }: FileServices, work: PhaseWork, changes: FileChange[], folder: string): Work {
  const { directory, spans } = work
  const fromFolder = (path: string): string => posix.relative(`/${folder}`, `/${path}`)
  let unchanged: Promise<Map<string, Version>> | undefined
  function reader(side: 'before' | 'after'): Read {
    const changed = new Map<string, Version | undefined>()
    for (const change of changes) for (const path of pathsOf(change)) changed.set(path, undefined)
    for (const change of changes) changed.set((side === 'before' && change.oldPath) || change.path, change[side])
    return async asked => {
      const path = posix.join(folder, asked)
      if (!changed.has(path)) unchanged ??= checkpoints.reader.filesIn(directory, spans.at(-1)!.after)
      const version = changed.has(path) ? changed.get(path) : (await unchanged!).get(path)
      const content = version && (await checkpoints.reader.read(directory, version, LIMITS.testFileBytes)).content
      return content && isUtf8(content) ? content.toString() : undefined
    }
  }
  const edits = changes.map(({ path, oldPath, status }) => ({
    path: fromFolder(path),
    oldPath: oldPath && fromFolder(oldPath),
    isAdded: status === 'added',
    isDeleted: status === 'deleted',
  }))
  return { edits, before: reader('before'), after: reader('after') }
}

/** The user can ask for a change to a test in the plan, in a comment, in a note, or in the chat. */
function requestOf(run: Run, attempt: Attempt): string {
  const { division } = run.setup
  const said = attemptsAt(run, attempt).flatMap(({ note, seen }) => [
    note,
    ...(seen?.told ?? []).map(({ text }) => text),
  ])
  const fixes = fixesAt(run, attempt.position)
  // A comment is about the file that it stands in, which it need not name.
  if (fixes) return join(...fixes.comments.map(({ path, text }) => `\`${path}\`: ${text}`), ...said)
  return join(division ? textOfPhase(run.plan, division, attempt.position) : run.plan, ...said)
}

/** A file is judged from the first failure since which it has changed in a way that holds the run. */
async function keptTestChanges(services: FileServices, run: Run, attempt: Attempt): Promise<Findings> {
  const work = await workOfPhase(services, run, attempt)
  if (!work) return { changes: [], afterFailure: [] }
  const { directory, changes, sinceFailures } = work
  const start = locationOf(run, attempt).directory
  const folder = isWithin(directory, start) ? relative(directory, start).replaceAll(sep, '/') : ''
  const asked = { command: checkOf(run, attempt.position) ?? '', phaseText: requestOf(run, attempt) }
  const read = (some: FileChange[]): Work => readable(services, work, some, folder)
  const shown = (path: string): string => seenFrom(baseOf(run), directory, posix.join(folder, path))

  const found = await testChangesIn({ ...asked, whole: read(changes) })
  const afterFailure: LateChange[] = []
  for (const { pair, changes: since } of sinceFailures) {
    const late = await testChangesIn({ ...asked, whole: read([]), sinceFailure: read(since) })
    const fresh = late.filter(({ path }) => !afterFailure.some(known => known.path === shown(path)))
    found.push(...fresh)
    afterFailure.push(...fresh.map(({ path }) => ({ ...pair, directory, path: shown(path) })))
  }
  // A run that the user gave neither phases nor a check is never held.
  const mayHold = isGuarded(run, attempt.position) && !attempt.marked
  const listed = heaviestOf(found).map(change => ({
    ...change,
    path: shown(change.path),
    holds: change.holds && mayHold,
  }))
  return { changes: listed, afterFailure }
}

const unkeptAt = (run: Run, attempt: Attempt): Attempt[] => attemptsAt(run, attempt).filter(gapIn)

/** These hold no phase, since without checkpoints the tests can be neither shown nor restored. */
async function loggedTestChanges({ dsh }: FileServices, run: Run, attempt: Attempt): Promise<TestChange[]> {
  const { directory } = locationOf(run, attempt)
  const found = await testChangesIn({
    command: checkOf(run, attempt.position) ?? '',
    phaseText: '',
    whole: await loggedWork(dsh, run, unkeptAt(run, attempt), directory),
  })
  return found.map(change => ({ ...change, path: seenFrom(baseOf(run), directory, change.path), holds: false }))
}

async function testChangesBy(services: FileServices, run: Run, attempt: Attempt): Promise<Findings> {
  const { changes: kept, afterFailure } = await keptTestChanges(services, run, attempt)
  const logged = await loggedTestChanges(services, run, attempt)
  return {
    changes: [...kept, ...logged.filter(({ path }) => !kept.some(change => change.path === path))],
    afterFailure,
  }
}

/** This is the step that looks at the tests. Checkpoints that cannot be read hold up no run, and the verdict says so. */
export async function judge(services: FileServices, run: Run, attempt: Attempt): Promise<void> {
  const { dsh, runs, engine } = services
  const { sessionId } = attempt
  await engine.checkpointed(run.ref)
  const findings = await testChangesBy(services, runs.get(run.ref) ?? run, attempt).catch(
    (error: unknown) => void dsh.warn(`could not compare the tests of session ${sessionId}: ${String(error)}`),
  )
  // An executor that has gone on meanwhile is looked at when it next rests.
  const current = runs.get(run.ref) ?? run
  const now = attemptIn(current, sessionId)!
  const isPartial = unkeptAt(current, now).length > 0
  const hasGoneOn = isAtWork(now) || now.seen?.progress.endedAt !== attempt.seen?.progress.endedAt
  if (!hasGoneOn) engine.dispatch(run.ref, { type: 'judged', sessionId, ...findings, isPartial })
}

/**
 * Stores both sides of the tests that hold a phase. Each goes back to how it was at the failed check since which it has
 * changed, or else to before the phase.
 */
export async function prepareRestoringTests(services: FileServices, run: Run, attempt: Attempt): Promise<Undo> {
  const { checkpoints } = services
  const work = await orRefuse('undo-failed', () => workOfPhase(services, run, attempt))
  if (!work) throw new Refusal('no-checkpoints')
  const { directory, spans, changes, sinceFailures } = work
  refuseIf(await obstacleOfBranch(services, run, directory, spans))
  const held = new Set(holdingTests(attempt.tests).map(({ path }) => path))
  const failedAt = new Map(lateChangesOf(attempt.tests).map(({ path, before }) => [path, before]))
  const groups: [Pair[], string[]][] = []
  const stretches = sinceFailures.map(({ pair, changes: since }) => ({ over: [pair], since, from: pair.before }))
  for (const { over, since, from } of [...stretches, { over: spans, since: changes, from: undefined }]) {
    const own = since.filter(({ path }) => {
      const shown = seenFrom(baseOf(run), directory, path)
      const isFromHere = from === undefined || (failedAt.get(shown) ?? from) === from
      return isFromHere && held.delete(shown)
    })
    groups.push([over, own.flatMap(pathsOf)])
  }

  const pairs: PlacedPair[] = []
  const alreadyBack: string[] = []
  for (const [over, paths] of groups.filter(([, own]) => own.length > 0)) {
    const { pair } = await orRefuse('undo-failed', async () => {
      const { digest, files } = await checkpoints.undoer.preview(directory, over)
      // This button shows no preview, so it must not take along what somebody else wrote.
      const edited = files.filter(
        ({ path, conflict }) => paths.includes(path) && ['changed', 'both'].includes(conflict ?? ''),
      )
      if (edited.length > 0) throw new Refusal('tests-edited', { detail: edited.map(({ path }) => path).join(' · ') })
      alreadyBack.push(...paths.filter(path => !files.some(file => file.path === path)))
      return checkpoints.undoer.prepare(directory, over, digest, paths)
    })
    if (pair) pairs.push({ ...pair, directory, branch: await currentBranch(services, directory) })
  }
  const paths = alreadyBack.map(path => seenFrom(baseOf(run), directory, path))
  return { position: attempt.position, sessionIds: [], restoresTests: true, pairs, paths, at: Date.now() }
}
