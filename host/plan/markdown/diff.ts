/** What changed between two drafts: pieces are aligned by their content, and only then are words compared. */
import type { Passage, Section, Span } from '../../contract/revision.ts'
import { align, type Aligned } from './align.ts'
import { type Changed, piecesOf } from './pieces.ts'
import { COMPARISONS } from './subsequence.ts'
import { spansBetween } from './words.ts'

export type Difference = Aligned & { spans: Span[] }

function versionsIn(aligned: Aligned): Changed | undefined {
  if (aligned.kind === 'same') return undefined
  return aligned.kind === 'changed' ? aligned : aligned.versions
}

/** Every piece of both drafts, in reading order. */
export function diff(before: string, after: string): Difference[] {
  const budget = { left: COMPARISONS }
  return align(piecesOf(before), piecesOf(after), { left: COMPARISONS }).map(aligned => {
    const versions = versionsIn(aligned)
    return Object.assign(aligned, { spans: versions ? spansBetween(versions, budget) : [] })
  })
}

/** The differences in a section of the earlier draft, with what was added to it. */
export function within(differences: Difference[], { line, lastLine, level }: Section): Difference[] {
  const start = differences.findIndex(({ before }) => before !== undefined && before.line >= line)
  const last = differences.findLastIndex(({ before }) => before !== undefined && before.line <= lastLine)
  const end = differences.findIndex(
    ({ before, after }, index) => index > last && (before !== undefined || (after.level > 0 && after.level <= level)),
  )
  return differences.slice(start, end < 0 ? undefined : end)
}

/** Unmarked text that follows unmarked text joins its span. */
function append(spans: Span[], more: Span[]): void {
  for (const span of more) {
    const last = spans.at(-1)
    if (last && !last.change && !span.change) last.text += span.text
    else spans.push({ ...span })
  }
}

/** Only what changed, each change under the heading that it falls in. Empty if the drafts say the same. */
export function passagesOf(differences: Difference[]): Passage[] {
  const passages: Passage[] = []
  let heading: string | undefined
  let adjoining = false
  for (const difference of differences) {
    const { text, level } = difference.after ?? difference.before!
    if (level > 0) heading = difference.kind === 'same' ? text : undefined
    if (difference.kind === 'same') {
      adjoining = false
      continue
    }
    if (heading !== undefined) passages.push({ kind: 'heading', spans: [{ text: heading }] })
    heading = undefined
    const kind =
      'moved' in difference && difference.moved ? (difference.after ? 'moved-here' : 'moved-away') : difference.kind
    const previous = passages.at(-1)
    const { spans } = difference
    const continues = adjoining && previous?.kind === kind && !previous.compared
    if (kind === 'changed') passages.push({ kind, spans })
    else if (spans.length > 0 && kind !== 'moved-here') passages.push({ kind, spans: [{ text }], compared: spans })
    else {
      if (!continues) passages.push({ kind, spans: [] })
      const whole = spans.length > 0 ? [...spans, { text: text.slice(text.trimEnd().length) }] : [{ text }]
      append(passages.at(-1)!.spans, whole)
    }
    adjoining = true
  }
  return passages
}

export function changesBetween(before: string, after: string): Passage[] {
  return passagesOf(diff(before, after))
}
