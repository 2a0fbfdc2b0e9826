import { memo } from 'react'
import { Markdown } from '../../dsh/primitives.tsx'
import { Verbatim } from '../controls/Verbatim.tsx'

/** A browser's time to lay out one paragraph can grow with its square. */
const LONGEST_PARAGRAPH = 20_000
const BLOCK_START = /\n[ \t]{0,12}(?:\r?\n|[-*+|] |\d{1,9}\. )/

/** Markdown, or the text as typed if a paragraph is too long to render. */
export const RenderedPlan = memo(({ text }: { text: string }) =>
  text.split(BLOCK_START).some(({ length }) => length > LONGEST_PARAGRAPH) ? (
    <Verbatim text={text} />
  ) : (
    <Markdown text={text} />
  ),
)
