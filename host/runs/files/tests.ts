/** Looks at what a phase did to the tests, and puts them back. */
import { isUtf8 } from 'node:buffer'
import { posix, relative, sep } from 'node:path'
import type { FileChange, Pair } from '../../checkpoints/compare.ts'
import type { Version } from '../../checkpoints/trees.ts'
import { LIMITS, type TestChange } from '../../contract.ts'
import { orRefuse, Refusal, refuseIf } from '../../contract/refusal.ts'
import { join } from '../../prompts/quoting.ts'
import { textOfPhase } from '../../prompts/runs/brief.ts'
import { testChangesIn } from '../../weakening/test-changes.ts'
import type { Read, Work } from '../../weakening/work.ts'
import { attemptIn, gapIn, hasArrived, isAtWork } from '../model/attempts.ts'
import { baseOf, checkoutOf, isWithin, seenFrom } from '../model/checkouts.ts'
import { type Attempt, checkOf, fixesAt, isGuarded, type Run } from '../model/run.ts'
import { isWork, type PlacedPair, type Span, type Undo } from '../model/spans.ts'
import { holdingTests } from '../model/tests-record.ts'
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
  /** This is what the phase has changed since its check first failed. */
  sinceFailure?: { pair: Pair; changes: FileChange[] }
}

const pathsOf = ({ path, oldPath }: FileChange): string[] => (oldPath === undefined ? [path] : [path, oldPath])

/** A new attempt that starts from the files as they are answers for what the ones before it did to them. */
const attemptsAt = ({ attempts }: Run, { position }: Attempt): Attempt[] =>
  attempts.filter(attempt => hasArrived(attempt) && !attempt.undone && attempt.position === position)

async function workOfPhase(services: FileServices, run: Run, attempt: Attempt): Promise<PhaseWork | undefined> {
  const { checkpoints } = services
  const attempts = attemptsAt(run, attempt)
  const all = (await spansOf(services, run, attempts)).spans.filter(isWork)
  const last = all.findLast(({ before, after }) => before !== after)
  if (!last) return undefined
  const directory = checkoutOf(run, last)
  const spans = all.filter(span => checkoutOf(run, span) === directory)
  const work = { directory, spans, changes: await checkpoints.reader.compare(directory, spans) }

  const failedAt = attempts.map(({ tests }) => tests?.failedAt).find(one => one?.directory === directory)
  const later = spans.filter(({ to }) => failedAt && to > failedAt.at)
  if (!failedAt || later.length === 0) return work
  const own = new Set((await Promise.all(later.map(span => checkpoints.reader.edited(directory, span)))).flat())
  const pair = { before: failedAt.checkpoint, after: later.at(-1)!.after }
  const changes = (await checkpoints.reader.compare(directory, [pair])).filter(({ path }) => own.has(path))
  return { ...work, sinceFailure: { pair, changes } }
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

async function keptTestChanges(services: FileServices, run: Run, attempt: Attempt): Promise<TestChange[]> {
  const work = await workOfPhase(services, run, attempt)
  if (!work) return []
  const { directory, changes, sinceFailure } = work
  const start = locationOf(run, attempt).directory
  const folder = isWithin(directory, start) ? relative(directory, start).replaceAll(sep, '/') : ''
  const found = await testChangesIn({
    command: checkOf(run, attempt.position) ?? '',
    phaseText: requestOf(run, attempt),
    whole: readable(services, work, changes, folder),
    sinceFailure: sinceFailure && readable(services, work, sinceFailure.changes, folder),
  })
  return found.map(change => ({
    ...change,
    path: seenFrom(baseOf(run), directory, posix.join(folder, change.path)),
    // A run that the user gave neither phases nor a check is never held.
    holds: change.holds && isGuarded(run, attempt.position) && !attempt.marked,
  }))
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

async function testChangesBy(services: FileServices, run: Run, attempt: Attempt): Promise<TestChange[]> {
  const kept = await keptTestChanges(services, run, attempt)
  const logged = await loggedTestChanges(services, run, attempt)
  return [...kept, ...logged.filter(({ path }) => !kept.some(change => change.path === path))]
}

/** This is the step that looks at the tests. Checkpoints that cannot be read hold up no run, and the verdict says so. */
export async function judge(services: FileServices, run: Run, attempt: Attempt): Promise<void> {
  const { dsh, runs, engine } = services
  const { sessionId } = attempt
  await engine.checkpointed(run.ref)
  const changes = await testChangesBy(services, runs.get(run.ref) ?? run, attempt).catch(
    (error: unknown) => void dsh.warn(`could not compare the tests of session ${sessionId}: ${String(error)}`),
  )
  // An executor that has gone on meanwhile is looked at when it next rests.
  const current = runs.get(run.ref) ?? run
  const now = attemptIn(current, sessionId)!
  const isPartial = unkeptAt(current, now).length > 0
  const hasGoneOn = isAtWork(now) || now.seen?.progress.endedAt !== attempt.seen?.progress.endedAt
  if (!hasGoneOn) engine.dispatch(run.ref, { type: 'judged', sessionId, changes, isPartial })
}

/**
 * Stores both sides of the tests that hold a phase. Each goes back to how it was when the check first failed, or, if it
 * has not changed since then, to before the phase.
 */
export async function prepareRestoringTests(services: FileServices, run: Run, attempt: Attempt): Promise<Undo> {
  const { checkpoints } = services
  const work = await orRefuse('undo-failed', () => workOfPhase(services, run, attempt))
  if (!work) throw new Refusal('no-checkpoints')
  const { directory, spans, changes, sinceFailure } = work
  refuseIf(await obstacleOfBranch(services, run, directory, spans))
  const held = new Set(holdingTests(attempt.tests).map(({ path }) => path))
  const heldIn = (some: FileChange[]): string[] =>
    some.filter(({ path }) => held.has(seenFrom(baseOf(run), directory, path))).flatMap(pathsOf)
  const late = heldIn(sinceFailure?.changes ?? [])
  const groups: [Pair[], string[]][] = [
    [sinceFailure ? [sinceFailure.pair] : [], late],
    [spans, heldIn(changes).filter(path => !late.includes(path))],
  ]

  const pairs: PlacedPair[] = []
  const alreadyBack: string[] = []
  for (const [stretches, paths] of groups.filter(([, own]) => own.length > 0)) {
    const { pair } = await orRefuse('undo-failed', async () => {
      const { digest, files } = await checkpoints.undoer.preview(directory, stretches)
      alreadyBack.push(...paths.filter(path => !files.some(file => file.path === path)))
      return checkpoints.undoer.prepare(directory, stretches, digest, paths)
    })
    if (pair) pairs.push({ ...pair, directory, branch: await currentBranch(services, directory) })
  }
  const paths = alreadyBack.map(path => seenFrom(baseOf(run), directory, path))
  return { position: attempt.position, sessionIds: [], restoresTests: true, pairs, paths, at: Date.now() }
}
