/**
 * This file writes what an executor is told of the work before it. Agents and commands wrote most of it, so it never
 * goes in the user's name.
 */
import { type ChangedFile, type Changes, type Language, LIMITS } from '../../contract.ts'
import { enclose, join, SEPARATOR } from '../quoting.ts'
import { BACKGROUND_WORDING } from './background-wording.ts'
import { phaseName } from './messages.ts'
import { RUN_WORDING } from './wording.ts'

/** Earlier work is what has been done at one phase. */
export interface EarlierWork {
  number: string
  title: string
  /** The phase is the reader's own, so the work is an earlier attempt at it. */
  isOwn: boolean
  state: string
  notes: string | undefined
  /** The changes are those of all the phase's attempts. */
  changes: Changes
  /** This says in words how the phase's last check ended, if that did not pass. */
  failedCheck?: string
}

export interface Reader {
  language: Language
  /** This is the number of the plan's last phase. */
  total: string
  /** This names the reader's own phase, unless the reader runs the whole plan. */
  phase?: string
}

/** A label needs only the start of a long title, since the plan has all of it. */
const TITLE_START = /^(.{40}).+/su

function labelOf({ number, title, isOwn, state }: EarlierWork, { language, total }: Reader): string {
  const name = phaseName({ number, title: title.replace(TITLE_START, '$1…') }, total)
  return `${isOwn ? BACKGROUND_WORDING[language].earlierAttempt : name}: ${state}`
}

/** Each phase's notes have a fence of their own, so that none can pose as another's. */
function quoteNotes(work: EarlierWork, reader: Reader): string {
  return enclose(`[${labelOf(work, reader)}]`, work.notes || RUN_WORDING[reader.language].noNotes)
}

/** Returns the first texts that fit in `room`, with a separator after each. */
function fitting(texts: string[], room: number): string[] {
  let used = 0
  const overflow = texts.findIndex(text => (used += text.length + SEPARATOR.length) > room)
  return overflow < 0 ? texts : texts.slice(0, overflow)
}

const namesOf = ({ path, from }: ChangedFile): string[] => (from === undefined ? [path] : [from, path])

/** Lists the changed files. The latest phase's files come first, so it is the oldest that do not fit. */
function listFiles(lead: string, works: EarlierWork[], room: number, language: Language): string | undefined {
  if (works.length === 0) return undefined
  const words = BACKGROUND_WORDING[language]
  const touches = works
    .toReversed()
    .flatMap(({ number, changes }) =>
      changes.files.flatMap(file => namesOf(file).map(path => ({ ...file, path, number }))),
    )
  const lines = [...Map.groupBy(touches, ({ path }) => path)].map(([path, same]) => {
    const numbers = [...new Set(same.map(({ number }) => number))].toReversed().join(', ')
    const author = same.find(touch => touch.author)?.author
    const remarks = [!works[0]!.isOwn && words.inPhases(numbers), author && words.authors[author]].filter(Boolean)
    return `- ${JSON.stringify(path)}${remarks.map(remark => ` (${remark})`).join('')}`
  })
  const listed = fitting(lines, room)
  const changes = works.map(work => work.changes)
  const more = changes.reduce((sum, { unlisted }) => sum + unlisted, lines.length - listed.length)
  return [
    lead,
    ...(lines.length > 0 ? listed : [words.noFiles]),
    ...(more > 0 ? [words.moreFiles(more)] : []),
    ...(changes.some(({ fileToolsOnly }) => fileToolsOnly) ? [words.fileToolsOnly] : []),
  ].join('\n')
}

/**
 * `works` are in the plan's order. The notes get the room that the rest leaves: first the reader's own phase, then the
 * latest.
 */
export function backgroundOf(works: EarlierWork[], reader: Reader): string | undefined {
  if (works.length === 0) return undefined
  const { language } = reader
  const words = BACKGROUND_WORDING[language]
  const [own, others] = [works.filter(({ isOwn }) => isOwn), works.filter(({ isOwn }) => !isOwn)]
  const failedCheck = own[0]?.failedCheck
  const facts = {
    files: listFiles(words.files, others, LIMITS.fileListChars, language),
    ownFiles: listFiles(words.ownFiles, own, LIMITS.fileListChars, language),
    check: failedCheck && `${words.lastCheck} ${failedCheck}`,
  }
  const written = (named: EarlierWork[], quoted: string[]): string =>
    join(
      words.lead,
      facts.files,
      named.length > 0 ? [words.older, ...named.map(work => `- ${labelOf(work, reader)}`)].join('\n') : undefined,
      quoted.length > 0 ? join(words.notes, ...quoted) : undefined,
      facts.ownFiles,
      facts.check,
      words.closing(reader.phase),
    )

  const ordered = [...others, ...own]
  const room = LIMITS.backgroundChars - written(ordered, ['']).length
  const latestFirst = ordered.toReversed().map(work => quoteNotes(work, reader))
  const quoted = fitting(latestFirst, room).toReversed()
  return written(ordered.slice(0, ordered.length - quoted.length), quoted)
}

/** Writes the whole record of one phase, for the executor that asks for it. */
export function recordOf(work: EarlierWork, reader: Reader): string {
  const words = BACKGROUND_WORDING[reader.language]
  const files = listFiles(work.isOwn ? words.ownFiles : words.files, [work], LIMITS.askedFileListChars, reader.language)
  return join(words.lead, quoteNotes(work, reader), files)
}
