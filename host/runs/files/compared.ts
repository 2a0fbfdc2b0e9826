/** Reads from a run's spans what it changed, and what others changed beside it. */
import type { FileChange } from '../../checkpoints/compare.ts'
import type { Asides, BranchSwitch, ChangedFile, Doubt } from '../../contract.ts'
import { baseOf, byCheckout, seenFrom } from '../model/checkouts.ts'
import type { Run } from '../model/run.ts'
import { authorOf, doubtIn, isWork, type Span } from '../model/spans.ts'
import type { FileServices } from './services.ts'

type Needs = Pick<FileServices, 'checkpoints'>

/**
 * A kept change has its paths from the run's base. `directory` is the checkout whose store holds both sides of the
 * file.
 */
export type KeptChange = FileChange & Pick<ChangedFile, 'author'> & { directory: string }

/** Asks each checkout's store about its own spans, oldest first. `shown` gives a path there as seen from the base. */
async function inEachCheckout<T>(
  run: Run,
  spans: Span[],
  ask: (directory: string, own: Span[], shown: (path: string) => string) => Promise<T[]>,
): Promise<T[]> {
  const base = baseOf(run)
  const groups = byCheckout(
    run,
    spans.toSorted((a, b) => a.from - b.from),
  )
  const all = groups.map(([directory, own]) => ask(directory, own, path => seenFrom(base, directory, path)))
  return (await Promise.all(all)).flat()
}

function changesIn({ checkpoints }: Needs, run: Run, spans: Span[]): Promise<KeptChange[]> {
  return inEachCheckout(run, spans, async (directory, own, shown) =>
    (await checkpoints.reader.compare(directory, own)).map(change => ({
      ...change,
      directory,
      path: shown(change.path),
      oldPath: change.oldPath && shown(change.oldPath),
    })),
  )
}

async function pathsIn({ checkpoints }: Needs, run: Run, spans: Span[]): Promise<Set<string>> {
  const paths = await inEachCheckout(run, spans, async (directory, own, shown) =>
    (await Promise.all(own.map(span => checkpoints.reader.edited(directory, span)))).flat().map(shown),
  )
  return new Set(paths)
}

const spansBy = (author: ReturnType<typeof authorOf>, spans: Span[]): Span[] =>
  spans.filter(span => authorOf(span) === author)

/** What others did after the run's end has nothing to do with it. */
const othersDuring = (spans: Span[]): Span[] => spansBy('others', spans).filter(({ later }) => !later)

/** Returns the changes that are the run's, or may be. */
export async function workIn(services: Needs, run: Run, spans: Span[]): Promise<KeptChange[]> {
  const [changes, others, unsure] = await Promise.all([
    changesIn(services, run, spans.filter(isWork)),
    pathsIn(services, run, othersDuring(spans)),
    pathsIn(services, run, spansBy('unsure', spans)),
  ])
  return changes.map(change => {
    const paths = [change.path, change.oldPath ?? change.path]
    if (paths.some(path => others.has(path))) return { ...change, author: 'both' }
    return paths.some(path => unsure.has(path)) ? { ...change, author: 'unsure' } : change
  })
}

export function shownChange(change: FileChange & Pick<ChangedFile, 'author'>): ChangedFile {
  const { path, added, deleted, status, oldPath, binary, author } = change
  const extras = {
    ...(oldPath !== undefined && { from: oldPath }),
    ...(binary && { binary }),
    ...(author && { author }),
  }
  return { path, added, deleted, status, ...extras }
}

export const doubtsIn = (spans: Partial<Span>[]): Doubt[] => [
  ...new Set(spans.flatMap(span => (span.before === span.after ? [] : (doubtIn(span) ?? [])))),
]

function switchIn({ headBefore, headAfter }: Span): BranchSwitch | [] {
  if (!headBefore || !headAfter || headBefore.branch === headAfter.branch) return []
  return { from: headBefore.branch, to: headAfter.branch }
}

/** Leaves out the lists that are empty. */
export function unlessEmpty<T extends Record<string, unknown[]>>(lists: T): Partial<T> {
  return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)) as Partial<T>
}

/** `work` is what `workIn` gives for the same spans. */
export async function asidesIn(services: Needs, run: Run, spans: Span[], work: KeptChange[]): Promise<Asides> {
  const own = spans.filter(isWork)
  const [others, later, vanished] = await Promise.all([
    changesIn(services, run, othersDuring(spans)),
    changesIn(services, run, spansBy('later', spans)),
    inEachCheckout(run, own, async (directory, there, shown) =>
      (await services.checkpoints.reader.vanished(directory, there)).map(shown),
    ),
  ])
  const worked = new Set(work.flatMap(({ path, oldPath }) => [path, oldPath]))
  // What git did while the executor only thought was not its doing.
  const acted = own.filter(({ by }) => by !== 'others')
  return unlessEmpty({
    byOthers: others.filter(({ path }) => !worked.has(path)).map(shownChange),
    later: later.map(shownChange),
    doubts: work.some(({ author }) => author === 'unsure') ? doubtsIn(own) : [],
    vanished,
    commits: acted.flatMap(({ commits = [] }) => commits),
    switches: acted.flatMap(switchIn),
  })
}
