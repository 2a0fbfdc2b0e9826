/** Options and wording that several methods have in common. */
import { excerpt, FOLD_HEADING, noticeFor, recallId, textBlocks } from '../content.ts'
import type { Group } from '../groups.ts'
import type { Candidate, MethodOption, ToolCall, ViewNode } from '../types.ts'

export const protectedToolsOption = (tools: string[]): MethodOption => ({
  key: 'protectedTools',
  type: 'list',
  label: { en: 'Protected tools', zh: '受保护的工具' },
  default: tools,
})

/** Their results are instructions and state that the agent keeps working from. */
export const WORKING_TOOLS = ['skill', 'todo_write']

export const keepRecentOption = (groups: number): MethodOption => ({
  key: 'keepRecent',
  type: 'number',
  label: { en: 'Recent call groups to spare', zh: '保留最近的调用组数' },
  default: groups,
  min: 0,
  integer: true,
})

export function sparing(protectedTools: readonly string[]) {
  const names = new Set(protectedTools.map(name => name.toLowerCase()))
  const mayHide = (result: ViewNode) => !result.protected && !names.has(result.toolName!.toLowerCase())
  return {
    mayHide,
    mayFold: ({ assistant, results }: Group) => assistant.foldable && results.every(result => result.foldable && mayHide(result)),
  }
}

export const hide = (result: ViewNode, what: string): Candidate =>
  ({ type: 'result', seq: result.seq, content: textBlocks(noticeFor(what, recallId(result))) })

export function stringArgument(args: unknown, keys: readonly string[]): string | undefined {
  return keys.map(key => (args as Record<string, unknown> | null)?.[key]).find(value => typeof value === 'string')
}

export const PATH_KEYS = ['file_path', 'path']
const SUBJECT_KEYS = ['pattern', ...PATH_KEYS, 'description', 'command', 'query', 'url', 'name', 'id']

function describeCall(call: ToolCall, result: ViewNode | undefined): string {
  const subject = stringArgument(call.args, SUBJECT_KEYS)
  const failure = result?.isError ? ` (failed: ${excerpt(result.text, 80)})` : ''
  return `${call.name}${subject === undefined ? '' : ` ${excerpt(subject, 80)}`}${failure}`
}

/** One message for adjacent groups: the assistant's prose as it was, and a line for what each group did. */
export function fold(groups: readonly Group[]): Candidate {
  const lines = groups.flatMap(({ assistant, results }) => {
    const resultOf = new Map(results.map(result => [result.callId, result]))
    const calls = assistant.calls.map(call => describeCall(call, resultOf.get(call.id)))
    const done = `[${recallId(assistant)}: ${calls.join('; ')}]`
    return assistant.text === '' ? done : [assistant.text, done]
  })
  return {
    type: 'fold',
    startSeq: groups[0]!.assistant.seq,
    endSeq: groups.at(-1)!.results.at(-1)!.seq,
    content: textBlocks(FOLD_HEADING + lines.join('\n')),
  }
}
