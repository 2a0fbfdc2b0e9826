/** What a plan's words about a command say against running it as a check. */
import type { LeftOffReason } from '../../contract/check-proposal.ts'

const MEANT_TO_FAIL = new RegExp(
  [
    String.raw`\bexpect(?:ed|s)?(?: \w+)?\W{1,6}(?:an? |\d+ |compil\w+ |build |tests? )?(?:fail|error)`,
    String.raw`(?<!\bno )\b(?:errors?|failures?) (?:is|are) expected`,
    String.raw`\b(?:should|must|will|to|still) fail|\bwrite (?:an? |the )?failing test`,
    String.raw`\b(?<!(?:if|when|until|unless) (?:\w+ ){0,2})(?:it|they|them|tests?) (?:that )?fail(?:s|ing)?\b`,
    String.raw`\bfails? (?:with|because|as|first|before)|\b(?:confirm|verify|see|observe) (?:the )?(?:failure|red)\b|\(red\)`,
    String.raw`\bnon-?zero|\bexits? (?:with )?(?:code |status )?[1-9]`,
    '(?:预期|預期|期望|应该?|应当|确认|验证|必须)[^，。；无不没]{0,8}(?:失败|失敗|报错)|红灯',
  ].join('|'),
  'i',
)
const PASSES_AFTERWARDS = /\bfails? (?:before|first|now)\b[^.\n]{0,60}\bpass/gi
const SHOUTS_FAILURE = /\b(?:FAILS?|RED)\b/
export const NOT_TO_RUN =
  /\b(?:(?:do not|don't|never|no need to|cannot|can't|without) (?:\w+ )?(?:run|use|execut)\w*|(?:skip|avoid|instead of)(?= (?:\w+ing )?`| (?:it|this|if)\b)|manual(?:ly)?|optional(?:ly)?|(?:current|record|capture|establish|get|take) (?:\w+ ){0,2}baseline|(?:read|inspect) (?:the )?(?:current|existing))\b|不要|无需|不必|禁止|不运行|不执行|手动|手工|人工|可选/i
const FINDS_NOTHING =
  /\b(?:no|not|none|nothing|empty|zero|(?<!(?:exits?|code|status)(?: with)? |>=? ?|[.\d])0(?!\.\d)|gone|removed|absent|only)\b|n't\b|无|没有|为空|不再|不应|不含|不存在|零|仅|只/i
/** A search that finds nothing exits with 1, unless the line turns that around. */
const SEARCHES = /^(?!!|if |test |\[)(?:.*(?:&&|\|) ?)?(?:git )?(?:e?grep|rg|ls) (?!.*(?:&& exit|\|\|))/

export const isMeantToFail = (words: string): boolean =>
  MEANT_TO_FAIL.test(words.replace(PASSES_AFTERWARDS, '')) || SHOUTS_FAILURE.test(words)

/** `outcome` is what follows the command and may be about something else, so it counts only for a search. */
export function objectionIn(remarks: string, outcome: string, command: string): LeftOffReason | undefined {
  if (FINDS_NOTHING.test(`${remarks}\n${outcome}`) && SEARCHES.test(command.slice(0, 1000))) return 'finds-nothing'
  if (isMeantToFail(remarks)) return 'meant-to-fail'
  return NOT_TO_RUN.test(remarks) ? 'not-to-run' : undefined
}
