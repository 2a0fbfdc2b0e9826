/** Counts what an undo of single files wrote as part of the phases' work, so that the changes cancel out. */
import type { Checkpoints } from '../../checkpoints/store.ts'
import { attemptsFrom, currentAttempts } from '../model/attempts.ts'
import { baseOf, byCheckout, checkoutOf, seenFrom } from '../model/checkouts.ts'
import type { Amendment } from '../model/events.ts'
import type { Attempt, Run } from '../model/run.ts'
import { isWork, type PlacedPair, type Span } from '../model/spans.ts'
import { sourceOf } from '../model/undo-offers.ts'

/** The work of the attempt in this session gains the change that the pair makes to these paths of its checkout. */
interface Change {
  sessionId: string
  pair: PlacedPair
  paths: string[]
}

/** Returns, for each attempt in turn, the opposite of what the chosen spans did to each of these files. */
async function oppositesOf(
  { reader }: Checkpoints,
  run: Run,
  attempts: Attempt[],
  isChosen: (span: Span) => boolean,
  files: string[],
): Promise<Change[]> {
  const changes: Change[] = []
  for (const { sessionId, checkpoints } of attempts) {
    for (const [directory, spans] of byCheckout(run, checkpoints?.spans.filter(isChosen) ?? [])) {
      const edited = await Promise.all(spans.map(span => reader.edited(directory, span)))
      for (const path of files.map(file => seenFrom(directory, baseOf(run), file))) {
        const own = spans.filter((_, index) => edited[index]!.includes(path))
        const pair = own[0] && { before: own.at(-1)!.after, after: own[0].before, directory: own[0].directory }
        if (pair) changes.push({ sessionId, pair, paths: [path] })
      }
    }
  }
  return changes
}

/** Each phase that changed a file takes its own part back, the last one first, so that no phase's work holds any of it. */
async function changesOf(checkpoints: Checkpoints, run: Run, left: string[]): Promise<Change[]> {
  const undo = run.undoing!
  const { position, pairs, paths = [] } = undo
  const written = paths.filter(path => !left.includes(path))
  if (undo.takesBack !== undefined)
    return oppositesOf(checkpoints, run, attemptsFrom(run, position).toReversed(), isWork, written)
  const source = sourceOf(run, undo)
  if (source && (source.takesBack !== undefined || source.restoresTests))
    return oppositesOf(checkpoints, run, attemptsFrom(run, position), ({ amends }) => amends === source.at, written)
  if (!undo.restoresTests) return []

  const { sessionId } = currentAttempts(run)[position]!
  const restored = await Promise.all(
    pairs.map(async pair => {
      const directory = checkoutOf(run, pair)
      const edited = await checkpoints.reader.edited(directory, pair)
      return { sessionId, pair, paths: edited.filter(path => !left.includes(seenFrom(baseOf(run), directory, path))) }
    }),
  )
  return [...restored, ...(await putBackByHand(checkpoints, run, sessionId))]
}

/** Tests that the user had put back already go from the phase's last version to what is there now. */
async function putBackByHand(checkpoints: Checkpoints, run: Run, sessionId: string): Promise<Change[]> {
  const { position, paths: files = [] } = run.undoing!
  const attempts = attemptsFrom(run, position).filter(attempt => attempt.position === position)
  const changes: Change[] = []
  for (const file of files) {
    const last = (await oppositesOf(checkpoints, run, attempts, isWork, [file])).at(-1)
    if (!last) continue
    const after = await checkpoints.take(checkoutOf(run, last.pair))
    changes.push({ sessionId, pair: { ...last.pair, after }, paths: last.paths })
  }
  return changes
}

/**
 * An undo's pairs hold only its own files, and a span needs whole checkpoints. These are made from the files as the
 * undo left them, so that the result is the same after a crash. `left` are the files that it did not write.
 */
export async function amendmentsOf(checkpoints: Checkpoints, run: Run, left: string[]): Promise<Amendment[]> {
  const amendments: Amendment[] = []
  for (const { sessionId, pair, paths } of await changesOf(checkpoints, run, left)) {
    const directory = checkoutOf(run, pair)
    const now = await checkpoints.take(directory)
    const withFilesOf = (side: string): Promise<string> =>
      checkpoints.reader.between(directory, { before: now, after: side }, paths)
    const [before, after] = [await withFilesOf(pair.before), await withFilesOf(pair.after)]
    // A span must begin before its files were written, or they would be taken for older ones that it moved. The spans
    // of several attempts are put in order by their times.
    const { at } = run.undoing!
    const from = at + amendments.length
    const to = Math.max(from, Date.now())
    const span = { before, after, directory: pair.directory, from, to, hasEdits: true, amends: at }
    if (before !== after) amendments.push({ sessionId, span })
  }
  return amendments
}
