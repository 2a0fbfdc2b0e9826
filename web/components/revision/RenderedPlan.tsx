import { memo } from 'react'
import { Markdown } from '../../dsh/primitives.tsx'
import { Verbatim } from '../controls/Verbatim.tsx'

/** A browser's time to lay out one paragraph can grow with its square. */
const LONGEST_PARAGRAPH = 20_000
const BLOCK_START = /\n[ \t]{0,12}(?:\r?\n|[-*+|] |\d{1,9}\. )/
/** Markdown would run its fields together. */
const FRONT_MATTER = /^---\n(?=[\w-]+:)([^]*?)\n---(?=\n|$)/

/** Markdown, or the text as typed if a paragraph is too long to render. */
export const RenderedPlan = memo(({ text }: { text: string }) =>
  text.split(BLOCK_START).some(({ length }) => length > LONGEST_PARAGRAPH) ? (
    <Verbatim text={text} />
  ) : (
    <Markdown text={text.replace(FRONT_MATTER, '~~~~yaml\n$1\n~~~~')} />
  ),
)
