/** Finds which pieces of two drafts may be versions of each other. */
import type { Piece } from './pieces.ts'
import type { Budget, Pair } from './subsequence.ts'
import { wordsOf } from './words.ts'

/** A word in more pieces than this does not help to tell them apart. */
const COMMON = 16
const NUMBER = /^\d/
const SAMPLE_CHARS = 2000
/** How many of the pieces that share the most rare words with a piece are compared with it in full. */
const SHORTLIST = 3
/** What a word that stands in place of another, and a number, add to a distance. Any other word adds 1. */
const WEIGHT = { replaced: 2, number: 0.25 }

/** A piece that finds no pair is tried several times. */
const knownVocabularies = new WeakMap<Piece, Set<string>>()

function vocabularyOf(piece: Piece): Set<string> {
  const vocabulary =
    knownVocabularies.get(piece) ??
    new Set(
      wordsOf(
        piece.content
          .slice(0, SAMPLE_CHARS)
          .toLowerCase()
          .replace(/[^\p{L}\p{N}]+/gu, ' '),
      ).filter(word => word !== ' '),
    )
  knownVocabularies.set(piece, vocabulary)
  return vocabulary
}

function lacking(own: Set<string>, other: Set<string>): { words: number; numbers: number } {
  const count = { words: 0, numbers: 0 }
  for (const word of own) if (!other.has(word)) count[NUMBER.test(word) ? 'numbers' : 'words']++
  return count
}

/**
 * `likeness` is the share of their words that two pieces have in common. `distance` ranks those that are alike: an edit
 * tends to add or drop words and to change numbers, while a sibling step names another thing in the same place.
 */
function compare(old: Set<string>, now: Set<string>): { likeness: number; distance: number } {
  const [lost, gained] = [lacking(old, now), lacking(now, old)]
  const shared = old.size - lost.words - lost.numbers
  const replaced = 2 * Math.min(lost.words, gained.words)
  const others = lost.words + gained.words - replaced
  const weight = WEIGHT.replaced * replaced + others + WEIGHT.number * (lost.numbers + gained.numbers)
  return { likeness: shared && (2 * shared) / (old.size + now.size), distance: weight / shared }
}

/**
 * Pairs pieces whose likeness is at `least` that, the closest first and each at most once. Only those that share a rare
 * word, or a position, are compared. The pairs rise in the earlier draft, and may cross in the later.
 */
export function likestPairs(
  before: Piece[],
  after: Piece[],
  [lefts, rights]: [number[], number[]],
  least: number,
  budget: Budget,
): Pair[] {
  const cost = 24 * (lefts.length + rights.length)
  if (lefts.length === 0 || rights.length === 0 || cost > budget.left) return []
  budget.left -= cost
  const vocabularies = rights.map(index => vocabularyOf(after[index]!))
  const holders = new Map<string, number[]>()
  vocabularies.forEach((vocabulary, position) => {
    for (const word of vocabulary) if (!holders.get(word)?.push(position)) holders.set(word, [position])
  })

  const candidates = lefts.flatMap((left, position) => {
    const own = vocabularyOf(before[left]!)
    const votes = new Map<number, number>()
    for (const word of own) {
      const holding = holders.get(word) ?? []
      if (holding.length <= COMMON) for (const other of holding) votes.set(other, (votes.get(other) ?? 0) + 1)
    }
    const shortlist = Array.from(votes, ([other, count]) => ({
      other,
      share: count / (own.size + vocabularies[other]!.size),
    }))
      .sort((a, b) => b.share - a.share)
      .slice(0, SHORTLIST)
    const facing = Math.min(position, rights.length - 1)
    return [...new Set([facing, ...shortlist.map(({ other }) => other)])].flatMap(other => {
      const right = rights[other]!
      if (!before[left]!.level !== !after[right]!.level) return []
      const { likeness, distance } = compare(own, vocabularies[other]!)
      return likeness >= least ? { left, right, distance } : []
    })
  })

  const pairs = new Map<number, number>()
  const taken = new Set<number>()
  for (const { left, right } of candidates.sort((a, b) => a.distance - b.distance)) {
    if (pairs.has(left) || taken.has(right)) continue
    pairs.set(left, right)
    taken.add(right)
  }
  return [...pairs].sort((a, b) => a[0] - b[0])
}
