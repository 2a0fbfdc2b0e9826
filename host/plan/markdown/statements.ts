/** A plan as a run of statements, each of which knows what introduces it. Checks, ticks and approvals are read from them. */
import type { Block, Document } from './blocks.ts'
import { startsCommand } from './programs.ts'

export interface Statement {
  kind: Block['kind']
  /** From 1. */
  line: number
  /** On one line, unless it is code. */
  text: string
  /** A fence's language. */
  info: string
  /** The heading, lead-in, list item or tag that it stands under. */
  under: Statement | undefined
}

const TAG_LEVEL = 7
const LEAD_IN_LEVEL = 8
const ITEM_LEVEL = 9

/** A line that does not merely continue the one above: a row, a tag, a box, a number or a label. */
const OPENS = /^(?:[|<☐☑✅]|\*\*|[-*+] |\d{1,3}[.、．）)]|[^\s`:：]{1,20}(?: [^\s`:：]{1,20}){0,2}[:：])/u
const ONLY_LEADS_IN = /[:：][*_]{0,2}$|^\*\*[^*]+\*\*$/
const BETWEEN_ELEMENTS = /(?<=<\/[\w-]{1,20}>) ?(?=<\/?[a-z])/
const TAG_ALONE = /^<[a-z_-]+(?: [^<>]*)?>$/i

function* linesOf({ kind, text, start }: Block): Generator<{ line: number; text: string }> {
  if (kind === 'code') return yield { line: start + 1, text }
  let held: string[] = []
  let line = start + 1
  let isComplete = false
  for (const [offset, source] of text.split('\n').entries()) {
    for (const next of source
      .replace(/^[\s>]+/, '')
      .trimEnd()
      .split(BETWEEN_ELEMENTS)) {
      // A wrapped line inside backticks may start with anything.
      const isCommand = !next.includes('`') && startsCommand(next)
      if (held.length > 0 && (isComplete || isCommand || OPENS.test(next))) {
        yield { line, text: held.join(' ') }
        held = []
        line = start + offset + 1
      }
      if (next) held.push(next)
      isComplete = (isCommand && !/[\\&|]$/.test(next)) || next.endsWith('>')
    }
  }
  if (held.length > 0) yield { line, text: held.join(' ') }
}

function levelOf({ kind, depth }: Block, text: string, isFirst: boolean): number {
  if (kind === 'heading') return depth
  if (kind === 'item' && isFirst) return ITEM_LEVEL + depth
  if (depth > 0) return ITEM_LEVEL + depth + (kind === 'code' ? 0.75 : 0.5)
  return kind === 'code' || startsCommand(text) ? ITEM_LEVEL : LEAD_IN_LEVEL
}

export function statementsOf({ blocks }: Document): Statement[] {
  const statements: Statement[] = []
  const open: { statement: Statement; level: number }[] = []
  const closeFrom = (level: number) => {
    while ((open.at(-1)?.level ?? 0) >= level) open.pop()
  }
  for (const block of blocks) {
    for (const { line, text } of linesOf(block)) {
      const isFirst = line === block.start + 1
      const kind = block.kind === 'item' && !isFirst ? 'paragraph' : block.kind
      const isTag = kind !== 'code' && TAG_ALONE.test(text)
      const level = isTag ? TAG_LEVEL : levelOf(block, text, isFirst)
      closeFrom(kind !== 'code' && text.startsWith('</') ? TAG_LEVEL : level)
      const statement = { kind, line, text, info: block.info, under: open.at(-1)?.statement }
      statements.push(statement)
      const introduces = kind === 'heading' || kind === 'item' || isTag || ONLY_LEADS_IN.test(text)
      if (kind !== 'code' && introduces) open.push({ statement, level })
    }
  }
  return statements
}

/** The statements of each span, and those of none. The spans are in order and do not overlap. */
export function divided(
  statements: Statement[],
  spans: { line: number; lastLine: number }[],
): { inside: Statement[][]; outside: Statement[] } {
  const inside = spans.map((): Statement[] => [])
  const outside: Statement[] = []
  let at = 0
  for (const statement of statements) {
    while (at < spans.length && spans[at]!.lastLine < statement.line) at++
    const holder = at < spans.length && spans[at]!.line <= statement.line ? inside[at]! : outside
    holder.push(statement)
  }
  return { inside, outside }
}
