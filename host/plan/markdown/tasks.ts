/** Tasks written as `<task><name>…</name><action>…</action></task>`, as GSD has them. */

export interface Task {
  /** From 1. */
  line: number
  lastLine: number
  title: string
}

const OPENS = /^\s*(?:<tasks>\s*)?<task(?:\s[^<>]*)?>/i
const CLOSES = /<\/tasks?>\s*$/i
/** A checkpoint has no name, and says instead what to look at. */
const TITLES = [
  ...['name', 'title'].map(tag => new RegExp(String.raw`<${tag}>\s*(.+?)(?:</${tag}>|$)`, 'im')),
  /^[^>]*\s(?:name|title)="([^"]+)"/i,
  /<(?:what-built|decision|action|description)>\s*(.+?)(?:<\/|$)/im,
]

/** `lines` are blank where the plan has code. A prompt wrapped in a bare `<task>` is no task. */
export function tasksOf(lines: string[]): Task[] {
  const starts = lines.flatMap((line, index) => (OPENS.test(line) ? index : []))
  return starts.flatMap((start, index) => {
    const upToNext = lines.slice(start, starts[index + 1])
    const length = upToNext.findIndex(line => CLOSES.test(line)) + 1 || upToNext.length
    const text = upToNext.slice(0, length).join('\n')
    const title = TITLES.map(form => form.exec(text)?.[1]).find(Boolean)
    return title === undefined ? [] : { line: start + 1, lastLine: start + length, title }
  })
}
