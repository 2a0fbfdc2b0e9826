/** Compares two versions of one piece, word by word. */
import type { Span } from '../../contract/revision.ts'
import type { Changed, Piece } from './pieces.ts'
import { type Budget, commonPairs, numbering, type Pair } from './subsequence.ts'
import { isUnspaced, QUOTED_BREAK, unquoted, UNSPACED } from './wrapping.ts'

/** Scripts without spaces go by character: `Intl.Segmenter` takes seconds on one long line. */
const WORD = new RegExp(
  String.raw`\s+|[[\p{L}\p{N}_]--[${UNSPACED}]][[\p{L}\p{N}\p{M}_]--[${UNSPACED}]]*|\p{RI}{2}|.(?:[\p{M}\p{EMod}]|\u200D.)*`,
  'gsv',
)
const LANDMARK_WORDS = 6

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? []
}

/** The words of prose. The spaces that `unwrapped` drops go with the word before them, and are never compared. */
function wordsOfProse(text: string): string[] {
  const words: string[] = []
  let inCode = false
  const all = text.split(QUOTED_BREAK).flatMap((part, index) => (index % 2 ? [part] : wordsOf(part)))
  all.forEach((word, at) => {
    if (word === '`') inCode = !inCode
    const isSpace = at > 0 && unquoted(word).trim() === '' && (!inCode || word.includes('\n'))
    if (isSpace && (isUnspaced(all[at - 1]!) || isUnspaced(all[at + 1] ?? ''))) words[words.length - 1] += word
    else words.push(word)
  })
  return words
}

const isRewrapped = (lost: string, gained: string): boolean =>
  lost !== '' && gained !== '' && unquoted(lost + gained).trim() === '' && (lost + gained).includes('\n')

/**
 * The later version with what it lost put back in place. Wrapping and renumbering are the later version's, unmarked.
 */
export function spansBetween({ before, after, unchangedMarks }: Changed, budget: Budget): Span[] {
  const numberOf = numbering()
  const read = ({ text, marks, isCode }: Piece) => {
    const passedOver = marks.flatMap(({ start, end }, index) => (unchangedMarks[index] ? [start, end] : []))
    const cuts = [0, ...passedOver, text.trimEnd().length]
    const stretches = cuts.slice(1).map((end, index) => text.slice(cuts[index], end))
    const split = isCode ? wordsOf : wordsOfProse
    const words = stretches.map((stretch, index) => (index % 2 ? [stretch] : split(stretch)))
    const values = words.map((run, index) =>
      run.map(word => (index % 2 ? -1 : numberOf(unquoted(word).trimEnd() || word))),
    )
    return { words: ([] as string[]).concat(...words), values: ([] as number[]).concat(...values) }
  }
  const old = read(before)
  const now = read(after)
  const end: Pair = [old.words.length, now.words.length]
  const pairs = commonPairs(old.values, now.values, { from: [0, 0], to: end }, budget, LANDMARK_WORDS)

  const spans: Span[] = []
  let same = ''
  let removed = ''
  let added = ''
  const flush = () => {
    if (removed) spans.push({ text: removed, change: 'removed' })
    if (added) spans.push({ text: added, change: 'added' })
    if (same) spans.push({ text: same })
    same = removed = added = ''
  }
  let [left, right] = [0, 0]
  for (const [nextLeft, nextRight] of [...pairs, end]) {
    if (nextLeft > left || nextRight > right) {
      const lost = old.words.slice(left, nextLeft).join('')
      const gained = now.words.slice(right, nextRight).join('')
      if (right > 0 && isRewrapped(lost, gained)) same += gained
      else {
        // Two changes with only a space between them read as one.
        if (same === ' ' && (removed || added)) [removed, added, same] = [removed + same, added + same, '']
        else flush()
        // A space that both versions end in is no part of the change.
        const space = gained.slice(gained.trimEnd().length)
        const shared = lost.trim() !== '' && gained.trim() !== '' && lost !== lost.trimEnd() && space !== ''
        removed += shared ? lost.trimEnd() : lost
        added += shared ? gained.trimEnd() : gained
        if (shared) same += space
      }
    }
    same += now.words[nextRight] ?? ''
    left = nextLeft + 1
    right = nextRight + 1
  }
  flush()
  return spans
}
