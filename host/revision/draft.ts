/** How a draft differs from the one before, and what became of the comments that were sent on that. */
import type { Revising, Section } from '../contract.ts'
import type { Subject } from '../session/subject.ts'
import { anchoredSections } from '../plan/markdown/anchors.ts'
import { normalized, readDocument } from '../plan/markdown/blocks.ts'
import { changesBetween, diff, passagesOf, within } from '../plan/markdown/diff.ts'
import { sectionsOf } from '../plan/markdown/sections.ts'
import { earlierDrafts } from '../plan/plans.ts'
import type { CurrentMarkup } from './markup.ts'

const textOf = (draft: string, { line, lastLine }: Section): string =>
  normalized(draft)
    .split('\n')
    .slice(line - 1, lastLine)
    .join('\n')

export function draftOf({ session, plan }: Subject, markup: CurrentMarkup): Revising['draft'] {
  const previous = earlierDrafts(session.entries(), plan).at(-1)
  // What was sent on a file or an answer is answered by the first draft.
  const answers =
    markup.sent &&
    markup.sent.planSeq >= (previous?.seq ?? -1) &&
    markup.sent.planSeq < plan.seq &&
    plan.origin.kind !== 'file'
  const sent = answers ? markup.sent : undefined
  const before = sent?.text ?? previous?.plan
  if (before === undefined) return null
  const differences = diff(before, plan.plan)
  const sections = sent?.comments.length ? sectionsOf(readDocument(before)) : []
  const successors = sections.length > 0 ? anchoredSections(plan.plan, before) : []
  const elsewhere = new Set(differences)
  const answered = (sent?.comments ?? []).map(comment => {
    const section = sections.find(({ id }) => id === comment.section)
    if (!section) return { ...comment, changes: [], gone: true }
    const own = within(differences, section)
    const successor = successors.find(({ anchor }) => anchor === section.id)
    const hasLeft =
      own[0]?.kind === 'removed' && own[0].before.level > 0 && own.some(one => one.kind === 'removed' && one.moved)
    if (hasLeft && successor)
      return { ...comment, changes: changesBetween(textOf(before, section), textOf(plan.plan, successor)), moved: true }
    for (const difference of own) if (difference.kind !== 'same') elsewhere.delete(difference)
    return { ...comment, changes: passagesOf(own) }
  })
  return { since: sent?.edited ? 'revision' : 'draft', changes: passagesOf([...elsewhere]), answered }
}
