import { HIDDEN, noticeFor } from '../../prompts/compaction.ts'
import { recallId, textBlocks } from '../content.ts'
import type { CompactionMethod } from '../types.ts'
import { protectedToolsOption, sparing } from './shared.ts'

const STOCK_THRESHOLD = 8192

export const trim: CompactionMethod<{ thresholdChars: number; includeRecallId: boolean; protectedTools: string[] }> = {
  id: 'trim',
  name: { en: 'Official head/tail trim', zh: '官方首尾裁剪' },
  summary: { en: 'Hides the middle of very long tool results.', zh: '隐藏超长工具结果的中间部分。' },
  details: {
    en:
      'This is DSH’s own trim. It keeps half the limit from the start and an eighth from the end. ' +
      'With a recall id, the model can read the rest back.',
    zh: '即 DSH 自带的裁剪：保留开头（上限的一半）和结尾（上限的八分之一）。附带召回 ID 后，模型可以取回其余内容。',
  },
  options: [
    {
      key: 'thresholdChars',
      type: 'number',
      label: { en: 'Trim results longer than (characters)', zh: '裁剪超过此长度的结果（字符）' },
      default: STOCK_THRESHOLD,
      min: 1000,
      integer: true,
    },
    { key: 'includeRecallId', type: 'boolean', label: { en: 'Include recall id', zh: '附带召回 ID' }, default: false },
    protectedToolsOption([]),
  ],
  recall: options => options.includeRecallId,
  plan(view, { thresholdChars, includeRecallId, protectedTools }) {
    const { mayHide } = sparing(protectedTools)
    return view.nodes
      .filter(node => node.type === 'tool' && mayHide(node))
      .flatMap(node => {
        // Of what the model has not read yet, it loses no more than it would without us.
        const limit = node.unread ? Math.max(thresholdChars, STOCK_THRESHOLD) : thresholdChars
        const trimmed = view.trim(node.content, limit === STOCK_THRESHOLD ? undefined : limit)
        if (!trimmed) return []
        const notice = includeRecallId
          ? textBlocks(`${noticeFor(HIDDEN.middle, recallId(node), view.recallTool)}\n`)
          : []
        return { type: 'result', seq: node.seq, content: [...notice, ...trimmed] }
      })
  },
}
