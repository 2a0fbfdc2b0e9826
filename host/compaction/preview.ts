/** What the panel is told of a trial run. */
import type { ChangePage, SavingItem, Savings } from '../contract/compaction.ts'
import { pageCount, pageText, recallId, spellOut } from './content.ts'
import type { Outcome, StepReport } from './pipeline.ts'

type Change = StepReport['changes'][number]

const PAGE_CHARS = 20_000

const headOf = ({ before, saved }: Change): SavingItem => ({
  id: recallId(before[0]!),
  tools: [...new Set(before.flatMap(node => node.toolName ?? []))],
  saved,
})

export const savingsOf = ({ before, after, steps }: Outcome, minSavingTokens: number, items: number): Savings => ({
  before,
  after,
  belowMinimum: after < before && before - after < minSavingTokens,
  steps: steps.map(({ changes, ...step }) => ({
    ...step,
    count: changes.length,
    items: changes.slice(0, items).map(headOf),
  })),
})

export function changeOf(
  { steps }: Outcome,
  { step, id, page }: { step: string; id: string; page: number },
): ChangePage | null {
  const change = steps.find(report => report.id === step)?.changes.find(({ before }) => recallId(before[0]!) === id)
  if (!change) return null
  const before = change.before.map(node => spellOut(node.content)).join('\n\n')
  const after = spellOut(change.after.content)
  const pages = Math.max(pageCount(before, PAGE_CHARS), pageCount(after, PAGE_CHARS))
  return page > pages
    ? null
    : { before: pageText(before, page, PAGE_CHARS), after: pageText(after, page, PAGE_CHARS), pages }
}
