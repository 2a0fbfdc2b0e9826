/** Reads from DSH's events what each turn did, and when. */
import * as v from 'valibot'
import type { Edit, Turn } from '../port.ts'
import type { LogEvent, Message } from '../runtime/shapes.ts'
import { jsonOr } from './json.ts'
import { editsInPatch, PATCH_TOOL } from './patch.ts'
import { DELEGATING_TOOLS, onlyReads } from './reading.ts'

export const FILE_TOOLS = ['write', 'edit', 'str_replace_editor', PATCH_TOOL]

const text = v.nullish(v.string(), '')
const hunk = (before: string, after: string): Edit['hunks'] => [{ before, after }]

const editArguments = v.union([
  v.pipe(
    v.object({ file_path: v.string(), content: text, old_string: text, new_string: text }),
    v.transform(args => ({ path: args.file_path, hunks: hunk(args.old_string, args.content || args.new_string) })),
  ),
  v.pipe(
    v.object({
      command: v.picklist(['create', 'str_replace', 'insert']),
      path: v.string(),
      file_text: text,
      old_str: text,
      new_str: text,
    }),
    v.transform(args => ({ path: args.path, hunks: hunk(args.old_str, args.file_text || args.new_str) })),
  ),
])
const editCall = jsonOr(editArguments)

/** Returns the paths that a call of a file tool would write, as the model gave them. */
export function pathsWrittenBy(name: string, callArguments: unknown): string[] {
  if (name === PATCH_TOOL) return editsInPatch(callArguments).map(({ path }) => path)
  const call = v.safeParse(editCall, callArguments)
  return call.success ? [call.output.path] : []
}

/**
 * What DSH draws of an edit. Unlike the arguments it has what a write replaced, but a call inside a code run has none.
 * It draws nothing for a new file, nor for a write of what the file had already.
 */
const drawn = v.pipe(
  v.object({ operation: v.optional(v.string()), diffs: v.array(v.object({ oldText: text, newText: text })) }),
  v.check(({ operation, diffs }) => diffs.length > 0 || operation === 'update'),
)

export class TurnReader {
  readonly turns: Turn[] = []
  #lastTime = 0

  read({ type, seq, data }: LogEvent): void {
    const last = this.turns.at(-1)
    if (type === 'turn/start') {
      const blank = { edits: [], spans: [], mayHaveChanged: false, actedSeq: -1, delegated: false, heardBack: false }
      this.turns.push({
        ...blank,
        delegatedSeq: -1,
        number: (data as { turn: number }).turn,
        startSeq: seq,
        endSeq: Infinity,
      })
    }
    if (type === 'user/message' && last) last.heardBack ||= (data as Message).source.kind === 'subagent-settled'
    if (type === 'turn/end' && last) {
      last.endSeq = seq
      last.mayHaveChanged ||= (data as { reason: { kind: string } | null }).reason?.kind === 'interrupted'
    }
    // After a stop it comes late, perhaps inside the next turn.
    const summed =
      type === 'workspace/changes' && this.turns.findLast(({ number }) => number === (data as { turn: number }).turn)
    if (summed) summed.mayHaveChanged = true
  }

  /** After each event. `asking` is whether the turn now waits for the user. */
  clock({ type, time, data }: LogEvent, asking: boolean): void {
    const turn = this.turns.at(-1)
    const span = turn?.spans.at(-1)
    const working = turn?.endSeq === Infinity && !asking
    // DSH ends a turn that a crash cut off only when it next loads the session.
    const cutOff = type === 'turn/end' && (data as { reason: { kind: string } | null }).reason?.kind === 'interrupted'
    if (working && span?.to !== null) turn.spans.push({ from: time, to: null })
    if (!working && span?.to === null) span.to = cutOff ? this.#lastTime : time
    if (/^(turn|step|user|assistant)\/(?!end)|^tool\/call/.test(type)) this.#lastTime = time
  }

  addCall(seq: number, name: string, callArguments: unknown): void {
    const turn = this.turns.at(-1)
    if (!turn) return
    if (!onlyReads(name, callArguments)) turn.actedSeq = seq
    if (DELEGATING_TOOLS.includes(name)) Object.assign(turn, { delegated: true, delegatedSeq: seq })
  }

  leaveQuestion(): void {
    const turn = this.turns.at(-1)
    if (turn) turn.leftQuestion = true
  }

  addEdit(seq: number, name: string, callArguments: unknown, meta: unknown): void {
    if (name === PATCH_TOOL) {
      this.turns.at(-1)?.edits.push(...editsInPatch(callArguments).map(edit => ({ seq, ...edit })))
      return
    }
    const call = v.safeParse(editCall, callArguments)
    if (!call.success) return
    const shown = v.safeParse(drawn, meta)
    const hunks = shown.success
      ? shown.output.diffs.map(({ oldText, newText }) => ({ before: oldText, after: newText }))
      : call.output.hunks
    this.turns.at(-1)?.edits.push({ seq, path: call.output.path, hunks })
  }
}
