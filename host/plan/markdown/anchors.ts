/** Recognizes a plan's sections in another version of it, whatever was renamed, renumbered, moved or removed. */
import type { AnchoredSection, Section } from '../../contract/revision.ts'
import { digestOf } from '../../hash.ts'
import { readDocument } from './blocks.ts'
import { labelOf, withoutLabel } from './labels.ts'
import { sectionsOf } from './sections.ts'
import { wordsOf } from './words.ts'
import { unwrapped } from './wrapping.ts'

/** The share of their words that two sections with different titles must have in common. */
const ALIKE = 0.5
const SAMPLE_CHARS = 4000
/** Comparing words is for a few leftovers, since each is tried against each. */
const MOST_PAIRS = 2500

interface Branch {
  section: Section
  /**
   * Its title without the number. Undefined if it is only a number, as "Phase 2" is, and so may pass to another
   * section.
   */
  name: string | undefined
  /** All below its heading. */
  body: string
  parents: string[]
  children: Branch[]
}

function treeOf(text: string): { all: Branch[]; roots: Branch[] } {
  const document = readDocument(text)
  const sections = sectionsOf(document)
  const headings = sections.filter(({ level }) => level === 1)
  const planTitle = headings.length === 1 ? headings[0] : undefined
  const roots: Branch[] = []
  const open: Branch[] = []
  const all = sections.map(section => {
    const { title, line, lastLine } = section
    while (open.length > 0 && open.at(-1)!.section.lastLine < line) open.pop()
    const name = withoutLabel(title)
    const branch: Branch = {
      section,
      name: name === title && labelOf(title) ? undefined : name,
      body: unwrapped(document.lines.slice(line, lastLine).join('\n').trim()),
      parents: open.filter(parent => parent.section !== planTitle).map(parent => parent.section.title),
      children: [],
    }
    ;(open.at(-1)?.children ?? roots).push(branch)
    open.push(branch)
    return branch
  })
  return { all, roots }
}

function vocabularyOf({ section, body }: Branch): Set<string> {
  const words = wordsOf(`${section.title} ${body.slice(0, SAMPLE_CHARS)}`.toLowerCase())
  return new Set(words.filter(word => /[\p{L}\p{N}]/u.test(word)))
}

/** Pairs the sections of two versions, each at most once. Every method looks only at those still unpaired. */
class Pairing {
  /** From the later version to the earlier. */
  readonly pairs = new Map<Branch, Branch>()
  readonly #taken = new Set<Branch>()

  /** Those that share a key. Namesakes pair up in order only with `inOrder`, and only if both sides have as many. */
  byKey(sides: Sides, keyOf: (branch: Branch) => string | undefined, inOrder = false): void {
    const [before, after] = this.#unpaired(sides).map(side => Map.groupBy(side, keyOf))
    for (const [key, later] of after!) {
      const earlier = before!.get(key)
      if (key === undefined || earlier?.length !== later.length || (later.length > 1 && !inOrder)) continue
      later.forEach((branch, index) => this.#pair(earlier[index]!, branch))
    }
  }

  /** The likest first. */
  byWords(sides: Sides): void {
    const unpaired = this.#unpaired(sides)
    const count = unpaired[0].length * unpaired[1].length
    if (count === 0 || count > MOST_PAIRS) return
    const [before, after] = unpaired.map(side => side.map(branch => ({ branch, words: vocabularyOf(branch) })))
    const candidates = before!.flatMap(earlier =>
      after!.map(later => ({
        earlier: earlier.branch,
        later: later.branch,
        share:
          (2 * [...earlier.words].filter(word => later.words.has(word)).length) /
          (earlier.words.size + later.words.size),
      })),
    )
    for (const { earlier, later } of candidates.filter(({ share }) => share >= ALIKE).sort((a, b) => b.share - a.share))
      if (!this.#taken.has(earlier) && !this.pairs.has(later)) this.#pair(earlier, later)
  }

  #unpaired([before, after]: Sides): Sides {
    return [before.filter(branch => !this.#taken.has(branch)), after.filter(branch => !this.pairs.has(branch))]
  }

  #pair(earlier: Branch, later: Branch): void {
    this.pairs.set(later, earlier)
    this.#taken.add(earlier)
  }
}

type Sides = [before: Branch[], after: Branch[]]

function pairSiblings(pairing: Pairing, siblings: Sides): void {
  pairing.byKey(siblings, ({ section, body }) => `${section.title}\n${body}`, true)
  pairing.byKey(siblings, ({ name }) => name)
  pairing.byKey(siblings, ({ body }) => body)
  pairing.byWords(siblings)
  pairing.byKey(siblings, ({ section }) => section.title, true)
}

/**
 * The sections of `text`. One that `plan` has too is anchored by its id there, and any other by its name and its
 * parents'. A name that each has once is followed anywhere. A repeated one, such as "Tests", is followed only within
 * its parent.
 */
export function anchoredSections(text: string, plan: string): AnchoredSection[] {
  const after = treeOf(text)
  if (text === plan) return after.all.map(({ section, parents }) => ({ ...section, parents, anchor: section.id }))

  const before = treeOf(plan)
  const pairing = new Pairing()
  pairing.byKey([before.all, after.all], ({ name }) => name)
  pairSiblings(pairing, [before.roots, after.roots])
  pairing.byKey([before.roots, after.roots], ({ section }) => (section.level === 1 ? 'the title' : undefined))
  for (const later of after.all) {
    const earlier = pairing.pairs.get(later)
    if (earlier) pairSiblings(pairing, [earlier.children, later.children])
  }

  const seen = new Map<string, number>()
  function newAnchor({ section, parents }: Branch): string {
    const place = digestOf([...parents, section.title].map(withoutLabel)).slice(0, 16)
    const count = seen.get(place) ?? 0
    seen.set(place, count + 1)
    return `new ${count}:${place}`
  }
  return after.all.map(branch => ({
    ...branch.section,
    parents: branch.parents,
    anchor: pairing.pairs.get(branch)?.section.id ?? newAnchor(branch),
  }))
}
