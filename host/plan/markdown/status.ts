/** The words and signs with which a plan says how far a piece of work is. */

export type Status = 'done' | 'deferred' | 'open'

const TICK = '[✅✓✔☑√]'
const DONE =
  String.raw`(?:(?:all|fully|already) )?(?:done|completed?|finished|implemented|shipped|merged|landed|delivered)\b` +
  String.raw`|(?:全部|均)?已经?(?:完成|做完|实现|实施|上线|合并|交付)|完成(?!\p{sc=Han})`
const DEFERRED =
  String.raw`(?:backlog|future|deferred|postponed|(?:for )?later|not now|post[- ](?:mvp|launch|v1)|out of scope|someday|on hold|icebox|skipped|cancell?ed|dropped|won'?t (?:do|fix))\b` +
  '|已?(?:暂缓|延后|推迟|搁置|取消|跳过)|暂不(?:做|处理|考虑)?|(?:本期|这次|先)?不做|远期|未来|后续|待定' +
  String.raw`|(?:留待|留到)?(?:以后|将来|下一?期)(?:再?(?:做|说|考虑|实现))?(?!\p{sc=Han})`
const FUTURE_WORK =
  '(?:future|later|deferred) (?:work|enhancements?|improvements?|phases?|ideas|considerations|features|items|tasks|extensions?)' +
  '|(?:后续|未来|远期)(?:工作|规划|计划|优化|扩展|迭代|增强|展望)'

const SAYS_DONE = new RegExp(String.raw`^\P{L}{0,8}(?:${DONE})`, 'iu')
const SAYS_DEFERRED = new RegExp(String.raw`^\P{L}{0,8}(?:${DEFERRED})`, 'iu')
const TICKED = new RegExp(String.raw`${TICK}|\[x\]`, 'iu')
const UNFINISHED =
  /\b(?:not|partial(?:ly)?|partly|mostly|almost|except|pending|in[ _-]progress|wip|to-?do|ready|planned|blocked|remaining)\b|\b\d{1,2} ?%|未完成|未开始|部分|\[ \]|进行中|待开始|[⏳🚧🔄❌⬜]/iu

/** "3/5" is not done, whatever word stands beside it. A date has a third number. */
const fallsShort = (text: string) =>
  [...text.matchAll(/(?<![\d/])(\d{1,3})\/(\d{1,3})(?![\d/])/g)].some(([, some, all]) => Number(some) < Number(all))

export const isTicked = (text: string): boolean => TICKED.test(text)

/** Of a status line's value, or a table's cell. */
export function writtenStatusOf(value: string): Status {
  const text = value.slice(0, 100).replaceAll('*', '')
  if (SAYS_DEFERRED.test(text)) return 'deferred'
  // A template lists every status that there is.
  if (UNFINISHED.test(text) || fallsShort(text)) return 'open'
  return SAYS_DONE.test(text) || TICKED.test(text.slice(0, 4)) || text.startsWith('100%') ? 'done' : 'open'
}

/** A remark that is a status and no more, but for a date or a pointer: not "Complete the form" or "Future-proofing". */
const remark = (words: string) =>
  new RegExp(
    String.raw`^\P{L}{0,8}(?:status: |状态：)?(?:${words})(?:\P{L}*$| (?:on|in|at|to|until|for) |[,，;；]| \d|实现$|实施$)`,
    'iu',
  )
const REMARKS_DONE = remark(DONE)
const REMARKS_DEFERRED = remark(`${FUTURE_WORK}|${DEFERRED}`)
const BETWEEN_REMARKS = new RegExp(
  String.raw`[()（）[\]【】:：—–|]| - |(?=${TICK})| (?=已完成|(?:DONE|COMPLETED?|DEFERRED)\P{L}*$)`,
  'u',
)

/** Of a text that is a status and no more. */
export function statusAlone(text: string): Status | undefined {
  if (REMARKS_DEFERRED.test(text)) return 'deferred'
  return REMARKS_DONE.test(text) || (text.length <= 3 && isTicked(text)) ? 'done' : undefined
}

/** What a title says of itself: "Store (done)", "Store — DEFERRED", "Future work". `name` has no label. */
export function statusInTitle(name: string): Status | undefined {
  const remarks = name.split(BETWEEN_REMARKS).map(text => text.trim())
  if (remarks.some(text => REMARKS_DEFERRED.test(text))) return 'deferred'
  const afterName = remarks.slice(1).join(' ')
  if (UNFINISHED.test(afterName) || fallsShort(afterName)) return 'open'
  // A last phase may well be called "Done".
  return remarks.slice(1).some(text => REMARKS_DONE.test(text)) ? 'done' : undefined
}

const BOX = /^(?:\[([ x~/✓✔-])\](?![([])(\\?\*(?!\S))?|([☐☑⬜]))/iu

/** The box that opens a line. Kiro stars those that may stay open. */
export function boxOf(text: string): 'ticked' | 'open' | 'optional' | undefined {
  const [, inside, star, sign] = BOX.exec(text) ?? []
  const mark = inside ?? sign
  if (mark === undefined) return undefined
  return /[x✓✔☑]/i.test(mark) ? 'ticked' : star ? 'optional' : 'open'
}
