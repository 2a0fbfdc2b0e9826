/** Reads a plan as its writer meant it, where Markdown would read it otherwise. Every line keeps its number. */
import { type Block, blocksOf, type Document, frontMatterLines, normalized, withoutNestedFences } from './blocks.ts'
import { labelOf } from './labels.ts'
import { type Task, tasksOf } from './tasks.ts'
import { type Todo, todosOf } from './todos.ts'

export interface Reading extends Document {
  todos: Todo[]
  tasks: Task[]
}

const FENCE = /^\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!`)(?=[^`]*$)|~{3,})(.*)$/
const HIDES = /^\s*(?:<!--|<(?:pre|script|style)[\s>])/i
const SHOWS = /-->|<\/(?:pre|script|style)>/i
const ODD_SPACE = /[\u00A0\u2000-\u200A\u202F\u3000]/g
const WRAPPERS = /^ {0,8}(?:<\/?(?:details|div|section)(?: [^<>]*)?> ?|<summary>[^]{0,300}?<\/summary> ?)+/i
const CHINESE_ITEM =
  /^ {0,3}(?:[（(]?[\d０-９]{1,3}(?:[、）]|．(?![\d０-９]))|\(\d{1,3}\)|\d{1,3}\.(?=\p{sc=Han})|[①-⑳])/u
const CHINESE_HEADING = /^[一二三四五六七八九十]{1,3}、.{1,40}$/
/** Markdown would take these as more of the paragraph or the list item above. */
const STARTS_ANEW = /^(?:<\/?[a-z]|\d{1,3}[.)] )/i

/** Models hand over a whole plan in one fence, with a sentence or two around it. */
function unfenced(lines: string[]): string[] {
  const first = lines.findIndex(line => FENCE.test(line))
  const [, marks = '', info = ''] = FENCE.exec(lines[first] ?? '') ?? []
  const hasTitle = first === 0 && info.trim() === '' && /^#{1,2} /.test(lines[first + 1] ?? '')
  if (!hasTitle && !/^(?:markdown|md)$/i.test(info.trim())) return lines
  const last = lines.findLastIndex(line => FENCE.test(line))
  const end = last > first && lines[last]!.trim().startsWith(marks) ? last : lines.length
  const around = [...lines.slice(0, first), ...lines.slice(end + 1)].filter(line => line.trim())
  const isWhole = around.length <= 6 && !around.some(line => /^\s*(?:##|[-*+] |\d+[.)、]|\*\*)/.test(line))
  return isWhole ? lines.map((line, index) => (index === first || index === end ? '' : line)) : lines
}

/** Whether each line is prose, or else in a fence, or hidden as a comment is. */
function placesOf(lines: string[]): ('prose' | 'code' | 'hidden')[] {
  let fence: string | undefined
  let isHidden = false
  return lines.map(line => {
    if (isHidden || (fence === undefined && HIDES.test(line))) {
      isHidden = !SHOWS.test(line)
      return 'hidden'
    }
    const [, marks, info = ''] = FENCE.exec(line) ?? []
    if (fence === undefined && marks === undefined) return 'prose'
    if (fence === undefined) fence = marks
    else if (marks?.startsWith(fence) && info.trim() === '') fence = undefined
    return 'code'
  })
}

/** A folded section's summary stands for its title, unless one follows on the line. */
function unwrapped(line: string): string {
  const wrappers = WRAPPERS.exec(line)?.[0]
  if (wrappers === undefined) return line
  const summary = wrappers.replace(/<[^<>]*>|\*\*/g, '').trim()
  return line.slice(wrappers.length).trim() || (summary && `**${summary}**`)
}

function asMarkdown(source: string): string {
  const line = unwrapped(source.replace(ODD_SPACE, ' ').replace(/^[\u200B\uFEFF]+/, ''))
  if (CHINESE_HEADING.test(line)) return `###### ${line}`
  if (CHINESE_ITEM.test(line)) return line.replace(/^ */, '$&1. ')
  return line.replace(/^#{2,6}(?=[\p{L}\d])/u, '$& ')
}

function startsAnew(line: string): boolean {
  if (STARTS_ANEW.test(line)) return true
  const label = /^(?:\*\*|\p{L}.{0,20}[:：])/u.test(line) ? labelOf(line) : undefined
  return label?.kind === 'stage' || label?.kind === 'step'
}

function blocksIn(lines: string[], isProse: (index: number) => boolean): Block[] {
  const spaced: string[] = []
  const origins: number[] = []
  lines.forEach((line, index) => {
    for (const text of isProse(index) && startsAnew(line) ? ['', line] : [line]) {
      spaced.push(text)
      origins.push(index)
    }
  })
  return blocksOf(spaced, { html: false }).map(block =>
    Object.assign(block, { start: origins[block.start]!, end: origins[block.end - 1]! + 1 }),
  )
}

const blocksOfTodo = ({ line, texts }: Todo): Block[] =>
  texts.map(text => ({ kind: 'paragraph', start: line - 1, end: line, text, depth: 0, info: '' }))

export function readPlan(markdown: string): Reading {
  const text = normalized(markdown)
  const lines = text.split('\n')
  const head = frontMatterLines(text)
  const source = withoutNestedFences(unfenced([...lines].fill('', 0, head)))
  const places = placesOf(source)
  const isProse = (index: number) => places[index] === 'prose'
  const body = source.map((line, index) => (isProse(index) ? asMarkdown(line) : places[index] === 'code' ? line : ''))

  const tasks = tasksOf(body.map((line, index) => (isProse(index) ? line : '')))
  // What a task's tags indent is not code.
  for (const { line, lastLine } of tasks)
    for (let index = line - 1; index < lastLine; index++) body[index] = body[index]!.replace(/^\s+(?=<)|^ {1,4}/, '')

  const todos = todosOf(lines.slice(0, head))
  return { lines, blocks: [...todos.flatMap(blocksOfTodo), ...blocksIn(body, isProse)], todos, tasks }
}
