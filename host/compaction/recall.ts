/** The model's way back to what compaction hid, from the calling session's own log. */
import * as v from 'valibot'
import type { Archive, Dsh, Message, Neighbours, Tool } from '../dsh/port.ts'
import { RECALL_WORDING, recallToolName } from '../prompts/recall.ts'
import { excerpt, isCall, pageCount, pageText, recallId, spellOut, textOf } from './content.ts'

/** With its last line, a page stays under the 8,192 characters at which DSH trims a result. */
const PAGE_CHARS = 8000
const HITS_PER_PAGE = 20

const request = v.object({
  id: v.nullish(v.pipe(v.string(), v.trim(), v.toLowerCase())),
  query: v.nullish(v.pipe(v.string(), v.trim(), v.maxLength(1000))),
  page: v.nullish(v.pipe(v.number(), v.integer(), v.minValue(1)), 1),
})

const wholeText = (message: Message): string =>
  message.type === 'tool' ? textOf(message.content) : spellOut(message.content)

const hasId = ({ type }: Message): boolean => type === 'tool' || type === 'assistant'

const hiddenIn = ({ originals, visible }: Archive): Message[] =>
  originals.filter(message => hasId(message) && !visible.has(message.seq))

function unknownId(id: string, archive: Archive): Error {
  const latest = hiddenIn(archive).slice(-10).map(recallId).join(', ')
  return new Error(RECALL_WORDING.unknownId(excerpt(id, 40), latest))
}

function originalOf(id: string, archive: Archive): string {
  const { originals } = archive
  const index = originals.findIndex(message => hasId(message) && recallId(message) === id)
  const message = originals[index]
  if (!message) throw unknownId(id, archive)
  if (message.type === 'tool') return wholeText(message)

  const names = new Map(message.content.filter(isCall).map(call => [call.id, call.name]))
  const parts = [wholeText(message)]
  for (const next of originals.slice(index + 1)) {
    if (next.type === 'assistant') break
    if (next.type !== 'tool') continue
    parts.push(
      `${RECALL_WORDING.resultLabel(names.get(next.callId!), recallId(next), next.isError)}\n${wholeText(next)}`,
    )
  }
  return parts.join('\n')
}

function pageOf(text: string, id: string, page: number): string {
  const pages = pageCount(text, PAGE_CHARS)
  if (page > pages) throw new Error(RECALL_WORDING.noSuchPage(id, pages))
  if (pages === 1) return text
  return `${pageText(text, page, PAGE_CHARS)}\n${RECALL_WORDING.pageFooter(id, page, pages)}`
}

function search(query: string, page: number, archive: Archive): string {
  // Arguments are logged as JSON, where quotes, backslashes and line breaks are escaped.
  const pattern = new RegExp(
    [query, JSON.stringify(query).slice(1, -1)]
      .map(form => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+'))
      .join('|'),
    'i',
  )
  const hits = hiddenIn(archive)
    .toReversed()
    .flatMap(message => {
      const text = wholeText(message)
      const at = text.search(pattern)
      if (at < 0) return []
      const where = at < PAGE_CHARS ? '' : RECALL_WORDING.onPage(Math.floor(at / PAGE_CHARS) + 1)
      return `${recallId(message)}${where}: ${excerpt(text.slice(Math.max(0, at - 60)), 200).toWellFormed()}`
    })
  if (hits.length === 0) return RECALL_WORDING.noMatch
  const pages = Math.ceil(hits.length / HITS_PER_PAGE)
  if (page > pages) throw new Error(RECALL_WORDING.noSuchMatchPage(pages))
  const shown = hits.slice((page - 1) * HITS_PER_PAGE, page * HITS_PER_PAGE)
  return [RECALL_WORDING.matches(hits.length, page, pages), ...shown].join('\n')
}

const recallTool: Omit<Tool, 'name'> = {
  description: RECALL_WORDING.description,
  parameters: {
    type: 'object',
    properties: {
      id: { type: 'string', description: RECALL_WORDING.id },
      query: { type: 'string', description: RECALL_WORDING.query },
      page: { type: 'integer', description: RECALL_WORDING.page },
    },
  },
  run(args, session) {
    const parsed = v.safeParse(request, args)
    if (!parsed.success) {
      throw new Error(RECALL_WORDING.invalid(v.getDotPath(parsed.issues[0]), parsed.issues[0].message))
    }
    const { id, query, page } = parsed.output
    const archive = session.archive()
    if (id) return pageOf(originalOf(id, archive), id, page)
    if (query) return search(query, page, archive)
    throw new Error(RECALL_WORDING.nothingAsked)
  },
}

export function offerRecall(dsh: Pick<Dsh, 'addTool'> & Neighbours): void {
  dsh.followManager(loaded => dsh.addTool({ ...recallTool, name: recallToolName(loaded) }, ['recall', 'instant']))
}
