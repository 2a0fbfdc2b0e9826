/** What a plan says of its phases elsewhere: in a list of progress, a table, or the front matter's to-dos. */
import { plainTitle } from './blocks.ts'
import { inDigits, labelOf, withoutLabel } from './labels.ts'
import type { Statement } from './statements.ts'
import { boxOf, isTicked, type Status, statusInTitle, writtenStatusOf } from './status.ts'
import type { Todo } from './todos.ts'
import type { Part } from './tree.ts'

export interface Entry {
  /** Which phase it is about. */
  index: number
  line: number
  status: Status
  /** The same for all entries of one list or table. */
  summary: string
}

const STATUS_COLUMN = /status|state|progress|done|complete|状态|进度|完成/i
const NUMBER_COLUMN = /^\W*(?:phase|stage|milestone|task|step|阶段|任务|步骤)/i
/** A tick there is a wish, or about something else that phases have. */
const NO_SUMMARY = /criteria|acceptance|dependenc|prerequisite|deliverable|review|标准|验收|依赖|交付/i
const BEFORE_TITLE = /^(?:\[.\]|[^\p{L}\p{N}(]){0,6}(?:\([^()]{0,40}\) ?)?/u
const SAME_WORD: Record<string, string> = {
  阶段: 'phase',
  里程碑: 'milestone',
  m: 'milestone',
  任务: 'task',
  步骤: 'step',
  步: 'step',
}

const nameOf = (title: string) =>
  withoutLabel(title)
    .split(/[(（:：—–]| - /, 1)[0]!
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase()

function labelKeyOf(title: string): string | undefined {
  const label = labelOf(title)
  return label?.word ? `${SAME_WORD[label.word] ?? label.word} ${inDigits(label.number)}` : undefined
}

/** Finds the phase that a title means, by its label or else its name. What two phases share means neither. */
function finderOf(phases: Part[]): (title: string) => number | undefined {
  const indices = new Map<string | undefined, number | undefined>()
  phases.forEach(({ title }, index) => {
    for (const key of [labelKeyOf(title), nameOf(title)])
      if (key) indices.set(key, indices.has(key) ? undefined : index)
  })
  return title => indices.get(labelKeyOf(title)) ?? indices.get(nameOf(title))
}

type Said = { title: string; status: Status } | undefined

function inRow(cells: string[], header: string[]): Said {
  const columns = header.flatMap((name, index) => (STATUS_COLUMN.test(name) ? index : []))
  if (columns.length === 0) return undefined
  const statuses = new Set(columns.map(index => writtenStatusOf(cells[index] ?? '')))
  const [first = '', second = ''] = cells.filter((_, index) => !STATUS_COLUMN.test(header[index] ?? '')).map(plainTitle)
  const word = NUMBER_COLUMN.exec(header[0]!)?.[0] ?? ''
  return {
    title: /^\d/.test(first) ? `${word} ${/^[\d.]+$/.test(first) ? `${first}. ${second}` : first}`.trim() : first,
    status: statuses.has('done') ? 'done' : statuses.has('deferred') ? 'deferred' : 'open',
  }
}

function inLine({ text }: Statement): Said {
  const line = plainTitle(text)
  const title = line.replace(BEFORE_TITLE, '')
  const box = boxOf(text)
  const remarked = statusInTitle(title)
  if (remarked === 'deferred' || box === undefined) {
    const hasTick = isTicked(line.slice(0, 2)) || isTicked(line.slice(-2))
    const status = remarked ?? (hasTick ? 'done' : undefined)
    return status && { title, status }
  }
  return { title, status: box === 'ticked' ? 'done' : 'open' }
}

function listedEntries(statements: Statement[], phases: Part[]): Entry[] {
  const find = finderOf(phases)
  let header: string[] | undefined
  return statements.flatMap(statement => {
    const { kind, text, line, under } = statement
    const cells =
      kind !== 'code' && text.startsWith('|')
        ? text
            .split('|', 13)
            .slice(1)
            .map(cell => cell.trim())
        : undefined
    header = cells && (header ?? cells.map(name => name.slice(0, 40)))
    if (kind === 'code' || kind === 'heading' || (under?.under && NO_SUMMARY.test(under.text.slice(0, 80)))) return []
    const said = cells ? inRow(cells, header!) : inLine(statement)
    const index = said && find(said.title)
    return index === undefined
      ? []
      : { index, line, status: said!.status, summary: `${under?.line} ${cells ? 'table' : 'list'}` }
  })
}

const REPORT =
  /^\P{L}{0,6}(?:(?:current )?status|progress|(?:当前)?(?:状态|进度))\W{0,3}[:：]|^\W*phases \d[^.]{0,12} are /iu
const FINISHED =
  /(?:phases?|阶段) ?(\d{1,2})(?: ?(?:[-–~]|to|through) ?(\d{1,2}))? ?(?:is |are )?(?:complete|done|已完成)/gi

/** "Status: Phases 1–2 complete, Phase 3 in progress". */
function reportEntries(statements: Statement[], phases: Part[]): Entry[] {
  const find = finderOf(phases)
  const reports = statements.filter(({ kind, text }) => kind === 'paragraph' && REPORT.test(text))
  return reports.slice(0, 1).flatMap(({ text, line }) =>
    [...text.slice(0, 300).matchAll(FINISHED)]
      .flatMap(([, from, to = from]) =>
        Array.from({ length: Number(to) - Number(from) + 1 }, (_, at) => Number(from) + at),
      )
      .flatMap(number => find(`Phase ${number}`) ?? [])
      .map(index => ({ index, line, status: 'done', summary: 'report' })),
  )
}

/** An ExecPlan lists under "Progress" all that is left, in words of its own. With nothing left, every phase is done. */
function progressEntries(statements: Statement[], phases: Part[]): Entry[] {
  const isExecPlan = statements.some(({ kind, text }) => kind === 'heading' && /^plan of work$/i.test(text))
  const items = statements.filter(({ kind, under }) => kind === 'item' && under?.text.toLowerCase() === 'progress')
  if (!isExecPlan || items.length < 2 || items.some(({ text }) => boxOf(text) !== 'ticked')) return []
  // A log of the planning alone is no finished work.
  if (items.every(({ text }) => /plan|research|计划|调研/i.test(text))) return []
  return phases.map((_, index) => ({ index, line: items[0]!.line, status: 'done', summary: 'progress' }))
}

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[a-z\d]{4,}|\p{sc=Han}{2}/gu))

const fileIn = (title: string) => /(?<![\w-])[\w-]{2,80}\.[a-z]{1,4}\b/i.exec(title)?.[0]

/** The to-dos that name a file speak for the phases that name it, if there are enough to go round. */
function sameFileEntries(todos: Todo[], phases: Part[]): Entry[] {
  const todosOn = Map.groupBy(todos, ({ title }) => fileIn(title))
  return [...Map.groupBy(phases.keys(), index => fileIn(phases[index]!.title))].flatMap(([file, indices]) => {
    const named = todosOn.get(file) ?? []
    const areDone =
      file && named.length >= indices.length && named.every(({ status }) => writtenStatusOf(status) === 'done')
    return areDone ? indices.map(index => ({ index, line: named[0]!.line, status: 'done', summary: 'to-dos' })) : []
  })
}

/** To-dos reword their sections. If there is one for each, a word in common is enough to pair them in order. */
function todoEntries(todos: Todo[], phases: Part[]): Entry[] {
  const find = finderOf(phases)
  const own = new Map(phases.map(({ line }, index) => [line, index]))
  const isAlike = ({ id, title }: Todo, index: number) => {
    const words = wordsOf(`${id} ${title}`)
    return [...wordsOf(withoutLabel(phases[index]!.title))].some(word => words.has(word))
  }
  const entries = todos.flatMap((todo, place) => {
    const inOrder = todos.length === phases.length && isAlike(todo, place) ? place : undefined
    const index = own.get(todo.line) ?? find(plainTitle(todo.title)) ?? find(todo.id) ?? inOrder
    return index === undefined
      ? []
      : { index, line: todo.line, status: writtenStatusOf(todo.status), summary: 'to-dos' }
  })
  const isFinished = todos.length > 0 && todos.every(({ status }) => writtenStatusOf(status) === 'done')
  return isFinished
    ? phases.map((_, index) => ({ index, line: todos[0]!.line, status: 'done', summary: 'to-dos' }))
    : [...entries, ...sameFileEntries(todos, phases)]
}

/** `outside` are the statements that lie in no phase. */
export function summaryEntries(outside: Statement[], todos: Todo[], phases: Part[]): Entry[] {
  const inBody = [listedEntries, reportEntries, progressEntries].flatMap(entriesIn => entriesIn(outside, phases))
  return [...todoEntries(todos, phases), ...inBody]
}
