/** What two sequences have in common, in bounded time. */
import { diffArrays } from 'diff'

/** Indices into the two sequences. */
export type Pair = [before: number, after: number]

/** The comparisons left to one diff. Counted rather than timed, so that a result never depends on the machine. */
export interface Budget {
  left: number
}

/** A whole budget. Spent, it takes a few tens of milliseconds. */
export const COMPARISONS = 600_000

export interface Range {
  from: Pair
  to: Pair
}

/** Adds the pairs that `within` finds in each stretch between `pairs` that has something on both sides. */
export function refined(pairs: Pair[], { from, to }: Range, within: (gap: Range) => Pair[]): Pair[] {
  const result: Pair[] = []
  let [before, after] = from
  for (const pair of [...pairs, to]) {
    if (pair[0] > before && pair[1] > after)
      for (const found of within({ from: [before, after], to: pair })) result.push(found)
    if (pair !== to) result.push(pair)
    before = pair[0] + 1
    after = pair[1] + 1
  }
  return result
}

/** The longest chain that rises on both sides, of pairs that already rise on the first. */
export function longestChain(pairs: Pair[]): Pair[] {
  const tails: number[] = []
  const links = pairs.map(([, after], index) => {
    let low = 0
    let high = tails.length
    while (low < high) {
      const middle = (low + high) >> 1
      if (pairs[tails[middle]!]![1] < after) low = middle + 1
      else high = middle
    }
    tails[low] = index
    return tails[low - 1]
  })
  const chain: Pair[] = []
  for (let index = tails.at(-1); index !== undefined; index = links[index]) chain.push(pairs[index]!)
  return chain.reverse()
}

/** Matches the runs of `width` values that occur once on each side. */
export function uniqueMatches(before: number[], after: number[], { from, to }: Range, width = 1): Pair[] {
  const places = (values: number[], start: number, end: number) => {
    const found = new Map<number, number>()
    for (let index = start; index + width <= end; index++) {
      let hash = 0
      for (let offset = 0; offset < width; offset++)
        hash = (Math.imul(hash, 1_000_003) + values[index + offset]!) & 0x3fff_ffff
      found.set(hash, found.has(hash) ? -1 : index)
    }
    return found
  }
  const later = places(after, from[1], to[1])
  const pairs: Pair[] = []
  for (const [hash, index] of places(before, from[0], to[0])) {
    const other = later.get(hash) ?? -1
    if (index >= 0 && other >= 0 && before[index] === after[other]) pairs.push([index, other])
  }
  return longestChain(pairs)
}

/** The fewest edits, unless finding them would take more than half of what is left: the search is quadratic in them. */
function shortestEdit(before: number[], after: number[], { from, to }: Range, budget: Budget): Pair[] | undefined {
  const floor = budget.left / 2
  if (floor < 100) return undefined
  budget.left -= 20
  const parts = diffArrays(before.slice(from[0], to[0]), after.slice(from[1], to[1]), {
    maxEditLength: Math.floor(Math.sqrt(floor) / 2),
    // A mismatch costs the search far more than a match does.
    comparator: (a, b) => budget.left > floor && ((budget.left -= a === b ? 0.25 : 4), a === b),
  })
  if (!parts) return undefined
  const pairs: Pair[] = []
  let [left, right] = from
  for (const { added, removed, count } of parts) {
    if (!added && !removed) for (let offset = 0; offset < count; offset++) pairs.push([left + offset, right + offset])
    if (!added) left += count
    if (!removed) right += count
  }
  return pairs
}

/** Equal values, in order. When the budget runs short it settles for landmarks `width` long, and what adjoins them. */
export function commonPairs(before: number[], after: number[], range: Range, budget: Budget, width?: number): Pair[] {
  const ends: Pair[] = []
  const starts: Pair[] = []
  let [left, right] = range.from
  let [leftEnd, rightEnd] = range.to
  while (left < leftEnd && right < rightEnd && before[left] === after[right]) starts.push([left++, right++])
  while (left < leftEnd && right < rightEnd && before[leftEnd - 1] === after[rightEnd - 1])
    ends.push([--leftEnd, --rightEnd])
  if (left === leftEnd || right === rightEnd) return starts.concat(ends.reverse())
  const middle: Range = { from: [left, right], to: [leftEnd, rightEnd] }
  const found =
    shortestEdit(before, after, middle, budget) ??
    (width === undefined
      ? []
      : refined(uniqueMatches(before, after, middle, width), middle, gap => commonPairs(before, after, gap, budget)))
  return starts.concat(found, ends.reverse())
}

/** Gives equal strings equal numbers. */
export function numbering(): (text: string) => number {
  const numbers = new Map<string, number>()
  return text => {
    if (!numbers.has(text)) numbers.set(text, numbers.size)
    return numbers.get(text)!
  }
}
