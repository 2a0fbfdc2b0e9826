import type { Section } from '../../contract/revision.ts'
import { type Document, plainTitle, shortened } from './blocks.ts'
import { withoutLabel } from './labels.ts'

const QUOTE_CHARS = 100

/**
 * Every heading. A plan that opens without one gets a first section with no title, so that all of it can be commented
 * on.
 */
export function sectionsOf({ blocks, lines }: Document): Section[] {
  const seen = new Map<string, number>()
  const sections: Section[] = []
  const open: Section[] = []
  blocks.forEach((block, index) => {
    const isHeading = block.kind === 'heading'
    if (!isHeading && index > 0) return
    const title = isHeading ? plainTitle(block.text) : ''
    const level = isHeading ? block.depth : 6
    const name = withoutLabel(title)
    const count = seen.get(name) ?? 0
    seen.set(name, count + 1)
    const first = isHeading ? blocks[index + 1] : block
    const quote = first && first.kind !== 'heading' ? shortened(plainTitle(first.text), QUOTE_CHARS) : ''
    const section = { id: `${count}:${name}`, title, level, line: block.start + 1, lastLine: lines.length, quote }
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop()!.lastLine = block.start
    open.push(section)
    sections.push(section)
  })
  return sections
}
