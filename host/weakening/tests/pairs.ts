/** Finds each test, group and helper again after the work, though it was moved, renamed or edited. */
import { streamOf } from '../source.ts'
import type { Block } from './blocks.ts'
import { isMovedOutOfSight } from './paths.ts'

/** A block, with the path that its file has after the work. */
export interface Placed {
  path: string
  block: Block
}

const bodyOf = ({ block }: Placed): string => streamOf(block.lines).replace(block.name, '')
const isSame = (block: Block): string => block.name + streamOf(block.lines)

/** The surest likeness comes first. */
const KEYS: ((placed: Placed) => unknown[])[] = [
  ({ path, block }) => [path, block.parent?.name, isSame(block)],
  ({ path, block }) => [path, isSame(block)],
  ({ path, block }) => [path, block.parent?.name, block.name],
  ({ block }) => [isSame(block)],
  ({ path, block }) => [path, block.name],
  placed => [bodyOf(placed)],
  ({ block }) => [block.name],
]

/** The share of a test's pairs of words that a new test must have, to be taken for its successor. */
const ALIKE = 0.5
/** How many new tests of its file a lost one is compared with. */
const CANDIDATES = 40
const TAKES_CASES = /parametrize|\.each\b|ParameterizedTest|Theory|TestCase|\brange\b|subTest/

function wordPairsOf({ lines }: Block): Set<string> {
  const words = lines.flatMap(({ code }) => code.match(/[\p{L}\p{N}]+/gu) ?? [])
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`))
}

export function pairsOf(before: Placed[], after: Placed[]): Map<Block, Block> {
  const pairs = new Map<Block, Block>()
  const free = new Set(after)
  const unpaired = (): Placed[] => before.filter(({ block }) => !pairs.has(block))
  for (const parts of KEYS) {
    const keyOf = (placed: Placed): string => JSON.stringify([placed.block.kind, parts(placed)])
    const candidates = Map.groupBy([...free].toReversed(), keyOf)
    for (const placed of unpaired()) {
      const found = candidates.get(keyOf(placed))?.pop()
      if (!found) continue
      pairs.set(placed.block, found.block)
      free.delete(found)
    }
  }

  const newTests = [...free].filter(({ block }) => block.kind === 'test').toReversed()
  const byPath = Map.groupBy(
    newTests.map(placed => ({ ...placed, words: wordPairsOf(placed.block) })),
    ({ path }) => path,
  )
  for (const { path, block } of unpaired().filter(({ block }) => block.kind === 'test')) {
    const words = [...wordPairsOf(block)]
    const candidates = byPath.get(path) ?? []
    const found = candidates
      .slice(-CANDIDATES)
      .findLast(other => words.filter(pair => other.words.has(pair)).length >= words.length * ALIKE)
    if (!found) continue
    pairs.set(block, found.block)
    // Several tests may have become the cases of one.
    if (!found.block.lines.some(({ bare }) => TAKES_CASES.test(bare)))
      candidates.splice(candidates.lastIndexOf(found), 1)
  }
  const pathOf = new Map(after.map(({ path, block }) => [block, path]))
  for (const { path, block } of before) {
    const now = pairs.get(block)
    if (now && isMovedOutOfSight(path, pathOf.get(now)!)) pairs.delete(block)
  }
  return pairs
}
