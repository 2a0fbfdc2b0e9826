/** A plan without the marks of its progress, so that ticking it does not count as changing it. */
import { normalized } from './blocks.ts'

const STATE =
  '(?:done|completed?|finished|passed|verified|implemented|shipped|merged|in[ _-]progress|wip|started|not[ _-]started|pending|to[ -]?do|' +
  'planned|open|blocked|已?完成|进行中|未开始|未完成|待办|待开始|待处理|受阻)'
const DATE = String.raw`(?:[ ,，]{0,2}(?:on )?[(（]?\d{4}-\d\d-\d\d[)）]?)?`
const SIGNS = /[ \t]?[✅✔✓√☑☐⬜🔲⏳🚧🔄🟢🟡⚪]\uFE0F?/gu

const BOX = /^([\s>]*(?:(?:[-*+]|\d+[.)、．）]|#{1,6})\s*)?)\[[xX✓✔✅~/-]?\](?![(:[])/u
const STATUS_LINE = new RegExp(
  String.raw`^[\s>*_+-]*(?:<status>|(?:status|state|progress|状态|进度)[*_ ]*[:：])[\s*_\x60"']*(?:$|${STATE}(?![a-z]))`,
  'i',
)
const SUFFIX = new RegExp(
  String.raw` ?[*_]{0,2}(?:[(（\[【]${STATE}${DATE}[)）\]】]|[—–-] ${STATE}${DATE})(?:[*_]{1,2})?$`,
  'i',
)
const AFTER_SIGN = new RegExp(String.raw`(?<=[✅✔✓√☑⏳🚧🔄]\uFE0F?) ?[*_]{0,2}${STATE}?${DATE}[*_]{0,2}$`, 'iu')
const TITLE_SUFFIX = /(?<=\S) (?:DONE|COMPLETED?)$/
const CELL = new RegExp(String.raw`(?<=\|)\s*(?:\[[ x]\]|[*_]{0,2}${STATE}[*_]{0,2})?\s*(?=\|)`, 'gi')
const ATTRIBUTE = new RegExp(String.raw` (?:status="${STATE}"|done="(?:true|false)")`, 'i')

/** A line this long is no title or status, and the patterns would be slow on it. */
const MARKED_LINE_CHARS = 400

function lineWithoutTicks(line: string): string | undefined {
  const opened = line.trimEnd().replace(BOX, '$1[ ]')
  if (opened.length > MARKED_LINE_CHARS) return opened.replace(SIGNS, '')
  const unsigned = opened.replace(AFTER_SIGN, '').replace(SIGNS, '').trimEnd()
  if (STATUS_LINE.test(unsigned)) return undefined
  if (unsigned.trimStart().startsWith('|')) return unsigned.replace(CELL, '')
  return unsigned.replace(SUFFIX, '').replace(TITLE_SUFFIX, '').replace(ATTRIBUTE, '')
}

/** Boxes are open, and status signs, status lines and suffixes such as "(done)" are gone. It still reads as Markdown. */
export function withoutTicks(markdown: string): string {
  return normalized(markdown)
    .split('\n')
    .flatMap(line => lineWithoutTicks(line) ?? [])
    .join('\n')
}

/** Equal for two texts that differ only in ticks, blank lines, rules, and the spaces that end a line. */
export function gistOf(markdown: string): string {
  return withoutTicks(markdown)
    .split('\n')
    .filter(line => !/^(?:-{3,}|\*{3,}|_{3,})?$/.test(line))
    .join('\n')
}
