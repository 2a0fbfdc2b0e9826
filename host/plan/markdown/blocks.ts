/** Reads Markdown into the flat list of blocks that the outline, the named files and the diff share. */
import MarkdownIt, { type Token } from 'markdown-it'

/**
 * Quotes, tables and link definitions are read as paragraphs: their rules take quadratic time on some texts,
 * and nothing here looks inside them. Inline markup is parsed only for titles.
 */
const parser = new MarkdownIt({ html: true }).disable(['blockquote', 'table', 'reference'])
parser.core.ruler.enableOnly(['block'])

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=(?:#.*\n)*[\w"'-]+[ \t]*[:=])(?:.*\n)*?\1[ \t]*(?:\n|$)/
const FENCE = /^[ \t]*(`{3,})([^`]*)$/
const TITLE_CHARS = 160

export interface Block {
  /** An `item` is the first paragraph of a list item. */
  kind: 'heading' | 'paragraph' | 'item' | 'code' | 'html'
  /** Lines, from 0; `end` is exclusive. */
  start: number
  end: number
  /** Without the marks of its heading, list or fence. */
  text: string
  /** A heading's level, or how many lists a block is inside. */
  depth: number
  /** The number of an item in an ordered list, or a fence's info string. */
  info: string
}

export interface Document {
  lines: string[]
  blocks: Block[]
}

/** Without a BOM, and with one kind of line ending. */
export function normalized(markdown: string): string {
  return markdown.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
}

export function frontMatterOf(text: string): string {
  return FRONT_MATTER.exec(text)?.[0] ?? ''
}

/** Models quote Markdown in a fence no longer than the fences inside it, which would end the quotation early. */
export function withoutNestedFences(lines: string[]): string[] {
  const result = [...lines]
  let outer: { length: number; quotesMarkdown: boolean } | undefined
  let opened: number | undefined
  lines.forEach((line, index) => {
    const [, marks, info = ''] = FENCE.exec(line) ?? []
    if (marks === undefined || marks.length < (outer?.length ?? 0)) return
    const language = info.trim()
    if (!outer) outer = { length: marks.length, quotesMarkdown: /^(markdown|md)$/i.test(language) }
    else if (language) opened = outer.quotesMarkdown ? index : undefined
    else if (opened === undefined) outer = undefined
    else {
      result[opened] = result[index] = ''
      opened = undefined
    }
  })
  return result
}

/** How many lines the front matter takes. */
export function frontMatterLines(text: string): number {
  const frontMatter = frontMatterOf(text)
  return frontMatter ? frontMatter.trimEnd().split('\n').length : 0
}

export function readDocument(markdown: string): Document {
  const text = normalized(markdown)
  const lines = text.split('\n')
  return { lines, blocks: blocksOf(withoutNestedFences(lines).fill('', 0, frontMatterLines(text)), { html: true }) }
}

/** Without `html` a tag is text, and so cannot hide the heading or the list under it. */
export function blocksOf(lines: string[], options: { html: boolean }): Block[] {
  const tokens = parser.set(options).parse(lines.join('\n'), {})
  const blocks: Block[] = []
  const add = ({ map, level }: Token, kind: Block['kind'], text: string, info = '', depth = level >> 1) =>
    blocks.push({ kind, start: map![0], end: map![1], text, depth, info })
  tokens.forEach((token, index) => {
    const { type, tag, content, info } = token
    const inline = tokens[index + 1]?.content ?? ''
    const previous = tokens[index - 1]
    if (type === 'heading_open') add(token, 'heading', inline, '', Number(tag.slice(1)))
    else if (type === 'paragraph_open' && previous?.type === 'list_item_open') add(token, 'item', inline, previous.info)
    else if (type === 'paragraph_open') add(token, 'paragraph', inline)
    else if (type === 'fence' || type === 'code_block') add(token, 'code', content, info)
    else if (type === 'html_block') add(token, 'html', content)
  })
  return blocks
}

export function shortened(text: string, chars: number): string {
  const kept = Array.from(text.slice(0, 2 * chars + 1))
  return kept.length > chars
    ? `${kept
        .slice(0, chars - 1)
        .join('')
        .trimEnd()}…`
    : text
}

/** A short line as a reader sees it: no emphasis, backticks or link targets. */
export function plainTitle(markdown: string): string {
  const source = markdown.slice(0, 4 * TITLE_CHARS).replace(/\s+/g, ' ')
  if (!/[*_`[\\&~]/.test(source)) return shortened(source.trim(), TITLE_CHARS)
  const tokens: Token[] = []
  parser.set({ html: true }).inline.parse(source, parser, {}, tokens)
  // CommonMark leaves the stars of `**阶段一：**迁移` in place.
  const text = tokens.map(({ type, content }) => (type === 'text' ? content.replaceAll('**', '') : content)).join('')
  return shortened(text.trim(), TITLE_CHARS)
}
