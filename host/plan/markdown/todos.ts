/**
 * The to-dos in a plan's front matter, as Cursor writes them. They are read line by line, since many are not valid
 * YAML: a title with a colon in it is enough.
 */

export interface Todo {
  /** From 1. */
  line: number
  lastLine: number
  id: string
  title: string
  status: string
  /** What it says, without its id and status. */
  texts: string[]
}

const LIST = /^(?:to-?dos|tasks|phases|steps):\s*$/i
const FIELD = /^([a-z][\w-]*):(?:\s+(.*))?$/i
const TITLES = ['content', 'title', 'name', 'task', 'text', 'description', 'id']
const CHECK = /^(?:check|verify|verification|test)$/

const unquoted = (value: string) => value.replace(/^[|>][+-]?(?: |$)/, '').replace(/^(["'])(.*)\1$/, '$2')

function todoOf(line: number, source: string[]): Todo {
  const indent = /^\s*-\s+/.exec(source[0]!)![0].length
  const written = new Map<string, string[]>([['text', []]])
  let field = 'text'
  for (const [offset, whole] of source.entries()) {
    const text = whole.slice(offset === 0 ? indent : 0).trim()
    const [, key, value = ''] = (offset === 0 || whole.search(/\S/) <= indent ? FIELD.exec(text) : null) ?? []
    if (key !== undefined) written.set((field = key.toLowerCase()), [])
    written.get(field)!.push(key === undefined ? text : value)
  }
  const valueOf = (key: string) => unquoted(written.get(key)?.join(' ').trim() ?? '')
  const title = TITLES.map(valueOf).find(Boolean) ?? ''
  const isTicked = /^\[x\]/i.test(title) || ['done', 'completed'].some(key => valueOf(key) === 'true')
  return {
    line,
    lastLine: line + source.length - 1,
    id: valueOf('id'),
    title,
    status: isTicked ? 'done' : valueOf('status'),
    texts: [...written.keys()]
      .filter(key => key !== 'id' && key !== 'status' && valueOf(key) !== '')
      .map(key => (CHECK.test(key) ? `Check: \`${valueOf(key).replaceAll('`', '')}\`` : valueOf(key))),
  }
}

/** `lines` are the front matter's, with its marks. */
export function todosOf(lines: string[]): Todo[] {
  const from = lines.findIndex(line => LIST.test(line)) + 1
  if (from === 0) return []
  const to = lines.findIndex((line, index) => index >= from && /^(?:[^\s#-]|---)/.test(line))
  const list = lines.slice(from, to)
  const indents = list.map(line => /^(\s*)-\s+\S/.exec(line)?.[1])
  const outermost = indents.find(indent => indent !== undefined)
  const starts = indents.flatMap((indent, index) => (indent !== undefined && indent === outermost ? index : []))
  return starts.map((start, index) => todoOf(from + start + 1, list.slice(start, starts[index + 1])))
}
