import { endOf, type Group, groupsOf, withoutRecent } from '../groups.ts'
import type { CompactionMethod } from '../types.ts'
import { folder } from './folded.ts'
import { keepRecentOption, protectedToolsOption, sparing, WORKING_TOOLS } from './shared.ts'

export const foldOld: CompactionMethod<{ keepRecent: number; protectedTools: string[] }> = {
  id: 'fold',
  name: { en: 'Fold old tool calls', zh: '折叠较早的工具调用' },
  summary: { en: 'Hides whole old calls, arguments included.', zh: '隐藏较早的完整调用，包括参数。' },
  details: {
    en: 'Adjacent call groups become one message that keeps the assistant’s prose word for word and names each call.',
    zh: '相邻的调用组合并为一条消息：助手的文字原样保留，并列出每次调用。',
  },
  options: [keepRecentOption(6), protectedToolsOption(WORKING_TOOLS)],
  recall: () => true,
  plan(view, { keepRecent, protectedTools }) {
    const runs: Group[][] = []
    for (const group of withoutRecent(groupsOf(view.nodes), keepRecent).filter(sparing(protectedTools).mayFold)) {
      const run = runs.at(-1)
      if (run && endOf(run.at(-1)!) === group.index) run.push(group)
      else runs.push([group])
    }
    return runs.map(folder(view))
  },
}
