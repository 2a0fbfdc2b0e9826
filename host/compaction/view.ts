/** Turns a history into the nodes that methods see, and decides what no method may hide. */
import type { History } from '../dsh/port.ts'
import { NOTICE } from '../prompts/compaction.ts'
import { recallToolName } from '../prompts/recall.ts'
import { isCall, textOf } from './content.ts'
import { stringArgument } from './files.ts'
import type { Block, ToolCall, ViewNode } from './types.ts'

/** Their calls hold plans, and their results hold the user's words. */
const USER_TOOLS = ['ask_user_question', 'exit_plan_mode']

/** Restored content stays until this many call groups have followed it. */
export const RESTORED_GROUPS = 10

const RECALL_TOOLS = [recallToolName(false), recallToolName(true)]

type Messages = History['messages']

export interface Scope {
  /** What counts as a turn. */
  recency: 'turns' | 'groups'
  /** Only this many messages take part. */
  end?: number
  /** The seqs of further results to protect. */
  spared?: ReadonlySet<number>
  /** Whether loaded skills are protected, whatever a step's options say. */
  keepSkills?: boolean
}

function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze)
  return value
}

function parseArguments(text: string): unknown {
  try {
    return deepFreeze(JSON.parse(text))
  } catch {
    // Models do emit broken JSON. DSH answers such a call with an error, and the text is all there is.
    return text
  }
}

const NO_CALLS: readonly ToolCall[] = Object.freeze([])

const callsIn = (content: readonly Block[]): readonly ToolCall[] =>
  Object.freeze(
    content
      .filter(isCall)
      .map(({ id, name, arguments: text }) => Object.freeze({ id, name, args: parseArguments(text) })),
  )

const isAttachment = (block: Block): boolean =>
  block.type !== 'text' && block.type !== 'reasoning' && block.type !== 'tool-call'

/** Under the Code preset, tools are called from inside a program. */
const reaches = (call: ToolCall, tool: string): boolean =>
  call.name === tool || (call.name === 'run_code' && JSON.stringify(call.args).includes(tool))

/** Stricter than `reaches`, since "skill" is a common word in paths and code. */
const loadsSkill = ({ name, args }: ToolCall): boolean =>
  name === 'skill' || (name === 'run_code' && /\bskill(["'`]\])?\s*\(/.test(stringArgument(args, ['code']) ?? ''))

/** Whether the results directly after the message at `index` leave one of its calls unanswered. */
function isPending(messages: Messages, index: number, calls: readonly ToolCall[]): boolean {
  const answered = new Set<string | undefined>()
  for (let next = index + 1; messages[next]?.type === 'tool'; next++) answered.add(messages[next]!.callId)
  return calls.some(call => !answered.has(call.id))
}

export function nodesOf(all: Messages, { recency, end, spared, keepSkills }: Scope): ViewNode[] {
  const lastReply = all.findLastIndex(({ type }) => type === 'assistant')
  const messages = all.slice(0, end)
  const groupCount = messages.filter(({ type, content }) => type === 'assistant' && content.some(isCall)).length
  const turns = turnsOf(messages)
  let groupNumber = 0
  let open: { calls: Map<string, ToolCall>; pending: boolean } | undefined

  const isKept = (call: ToolCall): boolean =>
    USER_TOOLS.some(tool => reaches(call, tool)) ||
    (groupCount - groupNumber < RESTORED_GROUPS && RECALL_TOOLS.some(tool => reaches(call, tool)))

  return messages.map(({ seq, rootSeq, type, content, callId, isError, sealed }, index) => {
    const calls = type === 'assistant' ? callsIn(content) : NO_CALLS
    if (calls.length > 0) {
      groupNumber++
      open = { calls: new Map(calls.map(call => [call.id, call])), pending: isPending(messages, index, calls) }
    } else if (type !== 'tool') open = undefined

    const text = textOf(content)
    const call = callId === undefined ? undefined : open?.calls.get(callId)
    const pending = open?.pending ?? false
    const kept =
      type === 'tool' ? !call || isKept(call) || text.startsWith(NOTICE) : type !== 'assistant' || calls.some(isKept)
    const isSkill = keepSkills === true && call !== undefined && !isError && loadsSkill(call)
    const isProtected = sealed || pending || kept || isSkill || spared?.has(seq) === true
    const unread = open !== undefined && index >= lastReply
    return Object.freeze({
      seq,
      rootSeq,
      type,
      content,
      text,
      chars: text.length,
      calls,
      callId,
      isError,
      pending,
      unread,
      toolName: call?.name,
      args: call?.args,
      protected: isProtected,
      foldable: !isProtected && !unread && !content.some(isAttachment),
      turn: recency === 'groups' ? groupNumber : turns[index]!,
    })
  })
}

/** A message that records no turn belongs to the reply that follows it. */
function turnsOf(messages: Messages): number[] {
  let turn = messages.findLast(message => message.turn !== undefined)?.turn ?? 1
  return messages
    .toReversed()
    .map(message => (turn = message.turn ?? turn))
    .toReversed()
}
