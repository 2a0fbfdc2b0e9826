/** Runs steps over a copy of a history, and works out the fewest writes that give their result. */
import type { History, Write } from '../dsh/port.ts'
import { FOLD_WORDING } from '../prompts/compaction.ts'
import { recallToolName } from '../prompts/recall.ts'
import { type Edit, editsOf } from './candidates.ts'
import { textBlocks, textOf } from './content.ts'
import { trim } from './methods/trim.ts'
import type { Block, CompactionMethod, Options, View, ViewNode } from './types.ts'
import { nodesOf, type Scope } from './view.ts'
import type { Work } from './work.ts'

export interface PipelineStep {
  method: CompactionMethod
  options: Options
}

export interface StepReport {
  id: string
  saved: number
  changes: { before: ViewNode[]; after: ViewNode; saved: number }[]
  /** Why the method was skipped. */
  problem: string | null
}

export interface Outcome {
  before: number
  after: number
  steps: StepReport[]
  writes: Write[]
}

interface Slot {
  node: ViewNode
  tokens: number
  /** The logged messages that it stands for. */
  seqs: number[]
  /** Set once a step has changed it. */
  change?: { type: Write['type']; by: StepReport }
}

/** DSH's trim is slow on long text, and looks at one result at a time. */
const TRIM_BATCH = 16

const tokensOf = (slots: readonly { tokens: number }[]): number => slots.reduce((sum, slot) => sum + slot.tokens, 0)

export function* runSteps(history: History, steps: readonly PipelineStep[], scope: Scope): Work<Outcome> {
  yield
  const nodes = nodesOf(history.messages, scope)
  const shared = {
    turn: nodes.at(-1)?.turn ?? 0,
    recallTool: recallToolName(history.managerLoaded),
    trim: history.trim,
  }
  let slots: Slot[] = nodes.map((node, index) => ({ node, tokens: history.messages[index]!.tokens, seqs: [node.seq] }))
  const before = tokensOf(slots)
  const reports = steps.map(({ method }): StepReport => ({ id: method.id, saved: 0, changes: [], problem: null }))

  // One step can make work for an earlier one. Going round until nothing changes leaves none for a second pass.
  for (let index = 0, quiet = 0; quiet < steps.length; index = (index + 1) % steps.length) {
    const report = reports[index]!
    const savedSoFar = report.saved
    if (report.problem === null) {
      try {
        const edits = yield* editsBy(steps[index]!, slots, shared)
        if (edits.length > 0) slots = applyEdits(slots, edits, history, report)
      } catch (error) {
        report.problem = error instanceof Error ? error.message : String(error)
      }
    }
    quiet = report.saved > savedSoFar ? 0 : quiet + 1
  }

  slots = joinFolds(slots, history, FOLD_WORDING.heading(shared.recallTool))
  return {
    before,
    after: tokensOf(slots),
    steps: reports,
    writes: slots.flatMap(({ change, seqs, node }) =>
      change ? { type: change.type, seqs, content: node.content } : [],
    ),
  }
}

function* editsBy(
  { method, options }: PipelineStep,
  slots: readonly Slot[],
  shared: Omit<View, 'nodes'>,
): Work<Edit[]> {
  const nodes = slots.map(slot => slot.node)
  const isTrim = method.id === trim.id
  const recall = method.recall?.(options) === true
  const batches: unknown[] = []
  for (let start = 0; start === 0 || start < nodes.length; start += isTrim ? TRIM_BATCH : Infinity) {
    yield
    const returned = method.plan(
      { ...shared, nodes: nodes.slice(start, isTrim ? start + TRIM_BATCH : undefined) },
      options,
    )
    if (returned instanceof Promise) refuseAsync(returned)
    batches.push(returned)
  }
  yield
  // Text with no notice could be shortened for ever, so only an original may be replaced by it.
  return editsOf(isTrim ? batches.flat() : batches[0], nodes, recall ? shared.recallTool : null).filter(
    ({ type, start }) => (recall || type === 'fold' || isOriginal(slots[start]!)) && (isTrim || !nodes[start]!.unread),
  )
}

function refuseAsync(promise: Promise<unknown>): never {
  // The method is reported here; a later rejection must not take the host down as well.
  promise.catch(() => {})
  throw new Error('plan must return its candidates, not a promise')
}

const isOriginal = (slot: Slot): boolean => !slot.change && slot.node.seq === slot.node.rootSeq

function rewrite(node: ViewNode, type: Write['type'], content: readonly Block[]): ViewNode {
  const text = textOf(content)
  return Object.freeze({
    ...node,
    content: Object.freeze(content.map(block => Object.freeze(block))),
    text,
    chars: text.length,
    ...(type === 'fold' && { type: 'context', calls: Object.freeze([]), protected: true, foldable: false }),
  })
}

/** Applies the edits that save tokens. */
function applyEdits(slots: Slot[], edits: readonly Edit[], history: History, report: StepReport): Slot[] {
  const next: Slot[] = []
  let position = 0
  for (const { type, start, end, content } of edits) {
    const covered = slots.slice(start, end)
    const tokens = history.price(content)
    const saved = tokensOf(covered) - tokens
    if (saved <= 0) continue
    while (position < start) next.push(slots[position++]!)
    const node = rewrite(covered[0]!.node, type, content)
    next.push({ node, tokens, seqs: covered.flatMap(slot => slot.seqs), change: { type, by: report } })
    position = end
    report.saved += saved
    report.changes.push({ before: covered.map(slot => slot.node), after: node, saved })
  }
  return next.concat(slots.slice(position))
}

/** Each write copies the host's log, so neighbouring folds become one message. */
function joinFolds(slots: readonly Slot[], history: History, heading: string): Slot[] {
  const runs: Slot[][] = []
  for (const slot of slots) {
    const run = runs.at(-1)
    if (slot.change?.type === 'fold' && run?.[0]!.change?.type === 'fold') run.push(slot)
    else runs.push([slot])
  }
  return runs.map(run => {
    const first = run[0]!
    if (run.length === 1) return first
    const headed = first.node.text.startsWith(heading)
    const parts = run.map(({ node: { text } }, index) =>
      index > 0 && headed && text.startsWith(heading) ? text.slice(heading.length) : text,
    )
    const content = textBlocks(parts.join('\n'))
    const tokens = history.price(content)
    run.at(-1)!.change!.by.saved += tokensOf(run) - tokens
    return { ...first, node: rewrite(first.node, 'fold', content), tokens, seqs: run.flatMap(slot => slot.seqs) }
  })
}
