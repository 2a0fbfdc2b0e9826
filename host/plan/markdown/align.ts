/** Decides which piece of one draft became which piece of the next. */
import { likestPairs } from './likeness.ts'
import { counts, interchangeable, Renumbering } from './numbers.ts'
import type { Changed, Piece } from './pieces.ts'
import {
  type Budget,
  commonPairs,
  longestChain,
  numbering,
  type Pair,
  type Range,
  refined,
  uniqueMatches,
} from './subsequence.ts'

/**
 * The share of their words that two pieces must have in common: to outweigh repeated lines, and to be paired at all.
 */
const ALIKE = 0.6
const RELATED = 0.34

export type Aligned =
  | { kind: 'same'; before: Piece; after: Piece }
  | ({ kind: 'changed' } & Changed)
  | ({ kind: 'removed'; before: Piece; after?: undefined } & Unpaired)
  | ({ kind: 'added'; before?: undefined; after: Piece } & Unpaired)

interface Unpaired {
  /** It is elsewhere in the other draft, edited or not. */
  moved: boolean
  /** This piece and one of the other draft that it may be a version of. */
  versions?: Changed
}

function indicesIn({ from, to }: Range): [number[], number[]] {
  const side = (at: 0 | 1) => Array.from({ length: to[at] - from[at] }, (_, offset) => from[at] + offset)
  return [side(0), side(1)]
}

/** Equal for pieces that say the same. Their numbers tell them apart, unless some piece with those words is counted. */
function keysOf(before: Piece[], after: Piece[]): [number[], number[]] {
  const numberOf = numbering()
  const old = before.map(({ content }) => numberOf(content))
  const now = after.map(({ content }) => numberOf(content))
  const counted = new Set([
    ...old.filter((_, index) => before[index]!.marks.some(counts)),
    ...now.filter((_, index) => after[index]!.marks.some(counts)),
  ])
  const withNumbers = (key: number, { marks }: Piece) =>
    counted.has(key) || !marks.some(({ series }) => series)
      ? key
      : numberOf(`\n${key} ${marks.map(({ written }) => written).join()}`)
  return [
    old.map((key, index) => withNumbers(key, before[index]!)),
    now.map((key, index) => withNumbers(key, after[index]!)),
  ]
}

/**
 * First the pieces that occur once in each draft. Between those, edited pieces together with repeated ones, so that
 * a line such as "Run the tests" cannot part a step from its edit. Last, whatever is left and still related.
 */
function pairsOf(before: Piece[], after: Piece[], [old, now]: [number[], number[]], budget: Budget): Pair[] {
  const [inOld, inNow] = [new Set(old), new Set(now)]
  const whole: Range = { from: [0, 0], to: [old.length, now.length] }

  const inOrder = (sides: [number[], number[]], least: number) =>
    longestChain(likestPairs(before, after, sides, least, budget))

  const asEdited = [...now]
  const close = refined(uniqueMatches(old, now, whole), whole, gap => {
    const [lefts, rights] = indicesIn(gap)
    const unmatched: [number[], number[]] = [
      lefts.filter(at => !inNow.has(old[at]!)),
      rights.filter(at => !inOld.has(now[at]!)),
    ]
    for (const [left, right] of inOrder(unmatched, ALIKE)) asEdited[right] = old[left]!
    return commonPairs(old, asEdited, gap, budget, 1)
  })
  const pairs = refined(close, whole, gap => inOrder(indicesIn(gap), RELATED))

  // Of two like headings around an added or removed section, the first is the one that came or went.
  pairs.forEach((pair, index) => {
    if (before[pair[0]]!.level === 0) return
    const next = pairs[index + 1] ?? whole.to
    if (next[0] === pair[0] + 1 && now[next[1] - 1] === now[pair[1]]) pair[1] = next[1] - 1
    else if (next[1] === pair[1] + 1 && old[next[0] - 1] === old[pair[0]]) pair[0] = next[0] - 1
  })

  // A piece that was only taken out from under another, or put under one, has moved.
  return pairs.filter(([left, right]) => old[left] !== now[right] || before[left]!.depth === after[right]!.depth)
}

/** Says of a piece of the other draft whether it is among those of this draft that have no pair. */
function amongUnpaired(pieces: Piece[], keys: number[], paired: number[]): (piece: Piece, key: number) => boolean {
  const isPaired = new Uint8Array(pieces.length)
  for (const index of paired) isPaired[index] = 1
  const unpaired = new Map<number, Piece>()
  keys.forEach((key, index) => isPaired[index] || unpaired.set(key, pieces[index]!))
  return ({ marks }, key) => unpaired.get(key)?.marks.every((mark, at) => interchangeable(mark, marks[at])) ?? false
}

/**
 * An edit can hide in a piece that has no pair: it may have moved as well, or a piece that resembles it may have taken
 * its partner. Either way its words are compared too.
 */
function findHiddenEdits(aligned: Aligned[], budget: Budget): void {
  const changed = aligned.filter(entry => entry.kind === 'changed')
  const stillAlone = (entry: Unpaired) => !entry.moved && !entry.versions
  const removed = () => aligned.filter(entry => entry.kind === 'removed').filter(stillAlone)
  const added = () => aligned.filter(entry => entry.kind === 'added').filter(stillAlone)

  function alike<Old extends { before: Piece }, New extends { after: Piece }>(old: Old[], now: New[]) {
    const [before, after] = [old.map(entry => entry.before), now.map(entry => entry.after)]
    return likestPairs(before, after, [[...old.keys()], [...now.keys()]], ALIKE, budget).map(([left, right]) => {
      const [was, is] = [before[left]!, after[right]!]
      const unchangedMarks = was.marks.map((mark, at) => interchangeable(mark, is.marks[at]))
      return { from: old[left]!, to: now[right]!, versions: { before: was, after: is, unchangedMarks } }
    })
  }

  for (const { from, to, versions } of alike(removed(), added())) {
    from.moved = to.moved = true
    to.versions = versions
  }
  for (const { to, versions } of alike(changed, added())) to.versions = versions
  for (const { from, versions } of alike(removed(), changed)) from.versions = versions
}

export function align(before: Piece[], after: Piece[], budget: Budget): Aligned[] {
  const [old, now] = keysOf(before, after)
  const pairs = pairsOf(before, after, [old, now], budget)
  const wasLost = amongUnpaired(
    before,
    old,
    pairs.map(([left]) => left),
  )
  const wasGained = amongUnpaired(
    after,
    now,
    pairs.map(([, right]) => right),
  )
  const renumbering = new Renumbering()
  const aligned: Aligned[] = []
  const end: Pair = [before.length, after.length]
  let [left, right] = [0, 0]
  for (const pair of [...pairs, end]) {
    for (; left < pair[0]; left++) {
      const piece = before[left]!
      renumbering.cameOrWent(piece.marks)
      aligned.push({ kind: 'removed', before: piece, moved: wasGained(piece, old[left]!) })
    }
    for (; right < pair[1]; right++) {
      const piece = after[right]!
      renumbering.cameOrWent(piece.marks)
      aligned.push({ kind: 'added', after: piece, moved: wasLost(piece, now[right]!) })
    }
    if (pair === end) break
    const [was, is] = [before[left++]!, after[right++]!]
    const unchangedMarks = renumbering.unchanged(was.marks, is.marks)
    aligned.push(
      was.content === is.content && was.depth === is.depth && !unchangedMarks.includes(false)
        ? { kind: 'same', before: was, after: is }
        : { kind: 'changed', before: was, after: is, unchangedMarks },
    )
  }
  findHiddenEdits(aligned, budget)
  return aligned
}
