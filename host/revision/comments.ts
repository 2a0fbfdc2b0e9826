/** Keeps each comment with its section. An anchor names a section of the plan's own text, so edits leave it true. */
import { type AnchoredComment, type Comment, LIMITS, type QuotedComment } from '../contract.ts'
import { Refusal } from '../contract/refusal.ts'
import { digestOf } from '../hash.ts'
import { anchoredSections } from '../plan/markdown/anchors.ts'

/** A plan's own text, and the one that would run: the user's edit, or else the same. */
export interface Texts {
  plan: string
  chosen: string
}

/** An anchor that no section has. */
const nowhere = (...unique: unknown[]) => `gone ${digestOf(unique).slice(0, 16)}`

/** A comment with no anchor names its section by its id in the chosen text. */
export function anchored(comments: Comment[], { plan, chosen }: Texts): AnchoredComment[] {
  const sections = comments.every(({ anchor }) => anchor) ? [] : anchoredSections(chosen, plan)
  return comments.map(comment => {
    if (comment.anchor) return { ...comment, anchor: comment.anchor }
    const section = sections.find(({ id }) => id === comment.section)
    return { ...comment, anchor: section?.anchor ?? nowhere(comment.section), parents: section?.parents }
  })
}

/** As they stand in the chosen text, and in its order. Those whose section is gone come last. */
export function quoted(comments: AnchoredComment[], { plan, chosen }: Texts): QuotedComment[] {
  if (comments.length === 0) return []
  const sections = anchoredSections(chosen, plan)
  const ids = new Set(sections.map(({ id }) => id))
  const unplaced = Map.groupBy(comments, ({ anchor }) => anchor)
  const placed = sections.flatMap(({ anchor, id, title, parents, quote }) => {
    const own = unplaced.get(anchor) ?? []
    unplaced.delete(anchor)
    return own.map(comment => ({ ...comment, section: id, heading: title, parents, quote }))
  })
  // The id that it had may since have passed to another section.
  const gone = [...unplaced.values()].flat().map(comment => ({
    ...comment,
    section: ids.has(comment.section) ? nowhere(comment.anchor) : comment.section,
    quote: '',
  }))
  return [...placed, ...gone]
}

/** The same comments, anchored in a later draft. */
export function carried(comments: AnchoredComment[], { plan, chosen }: Texts, draft: string): AnchoredComment[] {
  if (comments.length === 0 || plan === draft) return comments
  const wanted = new Set(comments.map(({ anchor }) => anchor))
  const moves = new Map<string, string>()
  const taken = new Set<string>()
  for (const text of new Set([chosen, plan])) {
    const inDraft = anchoredSections(text, draft)
    anchoredSections(text, plan).forEach(({ anchor }, index) => {
      const to = inDraft[index]!.anchor
      if (!wanted.has(anchor) || moves.has(anchor) || taken.has(to)) return
      moves.set(anchor, to)
      taken.add(to)
    })
  }
  return comments.map(comment => ({ ...comment, anchor: moves.get(comment.anchor) ?? nowhere(comment.anchor, plan) }))
}

/** A tab may not have seen all that is stored for the section. What another wrote there stays, above its own words. */
function merged(stored: string, text: string, replaces: string): string {
  const seen = [replaces, text].find(own => own !== '' && `\n\n${stored}`.endsWith(`\n\n${own}`))
  const unseen = seen === undefined ? stored : stored.slice(0, -seen.length).replace(/\n\n$/, '')
  return [unseen, text].filter(part => part.trim() !== '').join('\n\n')
}

/** A blank comment removes the section's. */
export function withComment(
  comments: AnchoredComment[],
  comment: AnchoredComment,
  replaces: string | undefined,
): AnchoredComment[] {
  const stored = comments.find(({ anchor }) => anchor === comment.anchor)
  const others = comments.filter(other => other !== stored)
  const text = stored && replaces !== undefined ? merged(stored.text, comment.text, replaces) : comment.text
  if (text.trim() === '') return others
  if (others.length >= LIMITS.comments) throw new Refusal('too-many-comments', { limit: LIMITS.comments })
  return [...others, { ...comment, text }]
}
