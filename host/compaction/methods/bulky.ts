import { HIDDEN } from '../../prompts/compaction.ts'
import { groupsOf, withoutRecent } from '../groups.ts'
import type { CompactionMethod } from '../types.ts'
import { hide, keepRecentOption, protectedToolsOption, sparing, WORKING_TOOLS } from './shared.ts'

export const bulky: CompactionMethod<{ minChars: number; keepRecent: number; protectedTools: string[] }> = {
  id: 'bulky',
  name: { en: 'Bulky outputs', zh: '大块输出' },
  summary: { en: 'Hides old, large tool outputs behind a notice.', zh: '用一条提示代替较早的大块工具输出。' },
  details: {
    en: 'The call stays as it was, so the model still knows what it did and can read the output back.',
    zh: '调用本身保持不变，模型仍知道自己做过什么，并可随时取回输出。',
  },
  options: [
    {
      key: 'minChars',
      type: 'number',
      label: { en: 'Hide outputs longer than (characters)', zh: '隐藏超过此长度的输出（字符）' },
      default: 1000,
      min: 100,
      integer: true,
    },
    keepRecentOption(3),
    protectedToolsOption(WORKING_TOOLS),
  ],
  recall: () => true,
  plan: (view, { minChars, keepRecent, protectedTools }) =>
    withoutRecent(groupsOf(view.nodes), keepRecent)
      .flatMap(group => group.results)
      .filter(sparing(protectedTools).mayHide)
      .filter(result => result.chars > minChars)
      .map(result => hide(view, result, HIDDEN.bulky(result.chars))),
}
