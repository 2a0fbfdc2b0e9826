/** A plan as a tree of everything that could title a piece of work. */
import { type Block, plainTitle } from './blocks.ts'
import { type Label, labelOf } from './labels.ts'
import type { Reading } from './reading.ts'
import { type Topic, topicOf } from './topics.ts'

export interface Part {
  /** A `lead-in` is a paragraph that stands for a heading. A `row` is a table's, and a `todo` the front matter's. */
  form: 'heading' | 'lead-in' | 'item' | 'row' | 'task' | 'todo'
  title: string
  /** From 1. */
  line: number
  lastLine: number
  label: Label | undefined
  /** Numbered, or with a checkbox. */
  listed: boolean
  numbered: boolean
  boxed: boolean
  topic: Topic
  parent: Part | undefined
  children: Part[]
}

const LEAD_IN_LEVEL = 7
const LEAF_LEVEL = 9
const CHECKBOX = /^\[[ xX~/✓✔-]\](?:\\?\*(?=\s))?\s*/
const BOLD_START = /^\*\*(.{1,200}?)\*\*(.?)/

interface Found {
  form: Part['form']
  markdown: string
  line: number
  lastLine?: number
  level: number
  listed?: boolean
  numbered?: boolean
}

/** In a section that tells the work in prose, a paragraph may run on from its label: "Milestone 1 adds…". */
function* inParagraph({ text, start }: Block, tellsWork: boolean): Generator<Found> {
  for (const [offset, source] of text.split('\n').entries()) {
    const line = start + offset + 1
    const markdown = source.trim()
    const label = labelOf(markdown)
    if (markdown.startsWith('|')) {
      const [, first = '', second = ''] = markdown.split('|', 3).map(cell => cell.trim())
      // A cell that is only a number, or only a label, takes its title from the next one.
      if (/^\d+$/.test(first)) yield { form: 'row', markdown: `${first}. ${second}`, line, level: LEAF_LEVEL }
      else if (label)
        yield {
          form: 'row',
          markdown: /^[\s*]*\|/.test(markdown.slice(label.end)) ? `${first} ${second}` : first,
          line,
          level: LEAF_LEVEL,
        }
    } else if (markdown.startsWith('>')) {
      continue
    } else if (label?.kind === 'bare' && !markdown.startsWith('**')) {
      // "一、" starts a list item in Chinese, though not in Markdown.
      if (/^[、．）]/.test(markdown.slice(label.end))) yield { form: 'item', markdown, line, level: LEAF_LEVEL }
    } else if (
      label
        ? markdown.startsWith('**') || /^\s?[:：—–]/.test(markdown.slice(label.end)) || (tellsWork && offset === 0)
        : offset === 0 && /^\*\*[^*]+\*\*[:：]?$|^.{1,30}[:：]$/.test(markdown)
    ) {
      yield {
        form: 'lead-in',
        markdown,
        line,
        level: LEAD_IN_LEVEL + (label ? (label.kind === 'stage' ? 0.25 : 0.5) : 0),
      }
    }
  }
}

function endOfItem(blocks: Block[], index: number): number {
  const isInside = (block: Block | undefined) =>
    block !== undefined && block.kind !== 'heading' && block.depth > (block.kind === 'item' ? 1 : 0)
  let last = index
  while (isInside(blocks[last + 1])) last++
  return blocks[last]!.end
}

function* titlesIn(blocks: Block[]): Generator<Found> {
  let tellsWork = false
  for (const [index, block] of blocks.entries()) {
    const { kind, text, depth, info } = block
    const line = block.start + 1
    if (kind === 'heading') tellsWork = /plan of work|^\W*milestones\b/i.test(text)
    if (kind === 'heading') yield { form: 'heading', markdown: text, line, level: depth }
    else if (kind === 'paragraph' && depth === 0) yield* inParagraph(block, tellsWork)
    else if (kind === 'item' && depth === 1) {
      const listed = info !== '' || CHECKBOX.test(text)
      const lastLine = endOfItem(blocks, index)
      yield { form: 'item', markdown: text, line, lastLine, level: LEAF_LEVEL, listed, numbered: info !== '' }
    }
  }
}

/** A task is one piece of work, whatever lists and headings it holds. */
function allTitles({ blocks, lines, tasks, todos }: Reading): Found[] {
  const isTaken = new Uint8Array(lines.length + 1)
  for (const { line, lastLine } of [...todos, ...tasks]) isTaken.fill(1, line, lastLine + 1)
  return [
    ...[...titlesIn(blocks)].filter(({ line }) => !isTaken[line]),
    ...tasks.map(({ title, ...span }): Found => ({ form: 'task', markdown: title, ...span, level: LEAF_LEVEL })),
  ].sort((a, b) => a.line - b.line)
}

/** A heading whole; of running text, the bold words that open it or else its first sentence. */
function titleOf({ form, markdown }: Found): string {
  const text = markdown.replace(CHECKBOX, '')
  if (form === 'heading' || form === 'task') return plainTitle(text)
  const bold = BOLD_START.exec(text)?.[1]
  const onlyLabel = bold !== undefined && bold.length - (labelOf(bold)?.end ?? -2) < 2
  const [sentence = ''] = plainTitle(bold === undefined || onlyLabel ? text : bold).split(
    /(?<=[^\d\s.]{2})\.\s(?![a-z])|。/,
    1,
  )
  return sentence.replace(/[.:：]$/, '')
}

function lonePart(form: Part['form'], title: string, line: number, lastLine: number): Part {
  const label = labelOf(title)
  return {
    form,
    title,
    line,
    lastLine,
    label,
    listed: false,
    numbered: false,
    boxed: false,
    topic: 'other',
    parent: undefined,
    children: [],
  }
}

/** They stand outside the tree. */
export function todoParts({ todos }: Reading): Part[] {
  return todos.map(({ title, line, lastLine }) =>
    lonePart('todo', titleOf({ form: 'todo', markdown: title, line, level: LEAF_LEVEL }), line, lastLine),
  )
}

/**
 * "## 4.1" belongs to "## 4", though they are written at one level. "Phase 1.5" was put in between 1 and 2, and so was
 * "Phase 1.1" if Phase 1 has work of its own.
 */
function isSubdivision(label: Label | undefined, line: number, whole: Part, lines: string[]): boolean {
  const isWithin = (other: Label | undefined): other is Label =>
    other !== undefined && other.word === whole.label?.word && other.number.startsWith(`${whole.label.number}.`)
  if (!isWithin(label)) return false
  if (isWithin(whole.children.at(-1)?.label)) return true
  const isFirst = /^\.[01](?!\d)/.test(label.number.slice(whole.label!.number.length))
  return isFirst && (label.kind !== 'stage' || lines.slice(whole.line, line - 1).every(text => !text.trim()))
}

/** The root stands for the whole plan: it is the plan's title, when one heading holds all the rest. */
export function treeOf(reading: Reading): Part {
  const { lines } = reading
  const root = lonePart('heading', '', 0, lines.length)
  const open = [{ part: root, level: 0 }]
  for (const found of allTitles(reading)) {
    const { form, line } = found
    const title = titleOf(found)
    const label = labelOf(title)
    const holds = ({ part, level }: (typeof open)[number]) =>
      level < found.level || (level === found.level && form !== 'task' && isSubdivision(label, line, part, lines))
    while (!holds(open.at(-1)!)) {
      const { part } = open.pop()!
      part.lastLine = Math.min(part.lastLine, line - 1)
    }
    const parent = open.at(-1)!.part
    const listed = found.listed === true || label?.kind === 'bare'
    const part: Part = {
      form,
      title,
      line,
      lastLine: form === 'row' ? line : (found.lastLine ?? lines.length),
      label,
      listed,
      boxed: CHECKBOX.test(found.markdown),
      numbered: found.numbered === true || label?.kind === 'bare',
      topic: found.level < LEAF_LEVEL ? topicOf(title) : 'other',
      parent,
      children: [],
    }
    parent.children.push(part)
    open.push({ part, level: found.level })
  }
  const [title, another] = root.children.filter(({ form }) => form === 'heading')
  if (!title || another || title !== root.children[0]) return root
  return Object.assign(title, { topic: 'other', parent: undefined })
}

/** A part and all inside it, in the plan's order. */
export function partsOf(part: Part): Part[] {
  return [part, ...part.children.flatMap(partsOf)]
}
