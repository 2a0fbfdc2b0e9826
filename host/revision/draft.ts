/** How a draft differs from the one before, and what became of the comments that were sent on that. */
import type { Revising } from '../contract.ts'
import type { Subject } from '../session/subject.ts'
import { readDocument } from '../plan/markdown/blocks.ts'
import { diff, passagesOf, within } from '../plan/markdown/diff.ts'
import { sectionsOf } from '../plan/markdown/sections.ts'
import { earlierDrafts } from '../plan/plans.ts'
import type { CurrentMarkup } from './markup.ts'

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
  const elsewhere = new Set(differences)
  const answered = (sent?.comments ?? []).map(comment => {
    const section = sections.find(({ id }) => id === comment.section)
    if (!section) return { ...comment, changes: [], gone: true }
    const own = within(differences, section)
    for (const difference of own) if (difference.kind !== 'same') elsewhere.delete(difference)
    return { ...comment, changes: passagesOf(own) }
  })
  return { since: sent?.edited ? 'revision' : 'draft', changes: passagesOf([...elsewhere]), answered }
}
