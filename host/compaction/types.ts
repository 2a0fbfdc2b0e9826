/** The public interface of the `compactionMethods` service. */
import type { Block, Localized, MethodOption, OptionValue } from '../contract/methods.ts'

export type * from '../contract/methods.ts'

export type Options = Readonly<Record<string, OptionValue>>

export interface ToolCall {
  readonly id: string
  readonly name: string
  /** The parsed arguments, or their text if it is not JSON. */
  readonly args: unknown
}

/** One message in the model's context, as the earlier steps left it. */
export interface ViewNode {
  /** Names the node in a candidate. Nodes are in context order, which is not always `seq` order. */
  readonly seq: number
  /** Where the original is in the log. Its recall id is `r<rootSeq>` for a result, `c<rootSeq>` for a call group. */
  readonly rootSeq: number
  /** `tool` is a result. `context` is anything injected: reminders, summaries, folds. */
  readonly type: 'user' | 'assistant' | 'tool' | 'context'
  readonly content: readonly Block[]
  /** The text blocks, joined. */
  readonly text: string
  readonly chars: number
  /** On a result: the tool that was called. */
  readonly toolName?: string
  /** On a result: the call's arguments. */
  readonly args?: unknown
  /** On a result: the call it answers. */
  readonly callId?: string
  /** The calls of an assistant message. Their results follow it. */
  readonly calls: readonly ToolCall[]
  readonly isError: boolean
  /** Part of a call group that still waits for a result. */
  readonly pending: boolean
  /** Part of a call group whose results the model has not seen yet. Only DSH's own trim may shorten them. */
  readonly unread: boolean
  /** Never hidden, whatever a method returns. */
  readonly protected: boolean
  /** Neither protected nor unread, and without an image, which recall could not return. */
  readonly foldable: boolean
  /** In Instant compaction every call group counts as a turn. */
  readonly turn: number
}

export interface View {
  readonly nodes: readonly ViewNode[]
  /** The latest turn. */
  readonly turn: number
  /** The tool for a notice to name: `restore_context`, unless another plugin has that name. */
  readonly recallTool: string
  /** DSH's own head/tail trim, at the preset's size unless one is given. Null if the content is short enough. */
  trim(content: readonly Block[], thresholdChars?: number): Block[] | null
}

export type Candidate =
  /** Replaces what one tool result says. */
  | { type: 'result'; seq: number; content: readonly Block[] }
  /** Replaces whole, adjacent call groups with one message. */
  | { type: 'fold'; startSeq: number; endSeq: number; content: readonly Block[] }

export interface CompactionMethod<O = Options> {
  id: string
  name: Localized
  summary?: Localized
  details?: Localized
  options?: readonly MethodOption[]
  /** Whether what it hides carries a recall id. Instant compaction runs every method for which this is true. */
  recall?(options: O): boolean
  /** Pure and synchronous. */
  plan(view: View, options: O): readonly Candidate[]
}

export interface CompactionMethods {
  /** Throws if the method is malformed or its id is taken. Returns a disposer. */
  register<O = Options>(method: CompactionMethod<O>): () => void
}
