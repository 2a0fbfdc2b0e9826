/** Options and wording that several methods have in common. */
import { noticeFor } from '../../prompts/compaction.ts'
import { recallId, textBlocks } from '../content.ts'
import type { Group } from '../groups.ts'
import type { Candidate, MethodOption, View, ViewNode } from '../types.ts'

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

export function sparing(protectedTools: readonly string[]): {
  mayHide(result: ViewNode): boolean
  mayFold(group: Group): boolean
} {
  const names = new Set(protectedTools.map(name => name.toLowerCase()))
  const mayHide = (result: ViewNode): boolean => !result.protected && !names.has(result.toolName!.toLowerCase())
  return {
    mayHide,
    mayFold: ({ assistant, results }) =>
      assistant.foldable && results.every(result => result.foldable && mayHide(result)),
  }
}

export const hide = ({ recallTool }: View, result: ViewNode, what: string): Candidate => ({
  type: 'result',
  seq: result.seq,
  content: textBlocks(noticeFor(what, recallId(result), recallTool)),
})
