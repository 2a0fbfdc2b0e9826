/** A call group is an assistant message with calls, and the results that follow it. */
import type { ViewNode } from './types.ts'

export interface Group {
  assistant: ViewNode
  results: ViewNode[]
  /** Its position among the nodes. */
  index: number
}

export function groupsOf(nodes: readonly ViewNode[]): Group[] {
  const groups: Group[] = []
  for (const [index, node] of nodes.entries()) {
    const last = groups.at(-1)
    if (node.calls.length > 0) groups.push({ assistant: node, results: [], index })
    else if (node.type === 'tool' && last && endOf(last) === index) last.results.push(node)
  }
  return groups
}

/** The position just after the group. */
export const endOf = (group: Group): number => group.index + 1 + group.results.length

export const withoutRecent = (groups: Group[], count: number): Group[] =>
  groups.slice(0, Math.max(0, groups.length - count))
