import type { CompactionPreview } from '../contract/compaction.ts'
import { recallId, spellOut } from './content.ts'
import type { Outcome } from './pipeline.ts'

export function previewOf({ before, after, steps }: Outcome, minSavingTokens: number): CompactionPreview {
  return {
    before,
    after,
    belowMinimum: after < before && before - after < minSavingTokens,
    steps: steps.map(({ changes, ...step }) => ({
      ...step,
      items: changes.map(change => ({
        id: recallId(change.before[0]!),
        tools: [...new Set(change.before.flatMap(node => node.toolName ?? []))],
        saved: change.saved,
        before: change.before.map(node => spellOut(node.content)).join('\n\n'),
        after: spellOut(change.after.content),
      })),
    })),
  }
}
