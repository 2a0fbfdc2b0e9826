/** Whether a plan asks for a person's approval after a phase. */
import type { Statement } from './statements.ts'

const PERSON = String.raw`(?:user|human|manual|my|your|owner|maintainer|reviewer|stakeholder|team|lead)(?:'?s)?`
const CONSENT = '(?:approval|confirmation|sign-?off|go-?ahead|review)'
const either = (...forms: string[]) => new RegExp(forms.join('|'), 'i')

const ASKS = either(
  String.raw`\b(?:pause|stop|wait|await|halt)\b(?: here| now)?(?:,? and (?:wait|ask))?(?: for)?(?: an?| the| explicit){0,2} (?:${PERSON} )?${CONSENT}`,
  String.raw`\b(?:wait for|ask) (?:me|the user|a human|the owner) to (?:approve|confirm|review|sign off)`,
  String.raw`\b(?:get|obtain|ask for|needs?|requires?) (?:an? |the |explicit ){0,2}(?:my ${CONSENT}|sign-?off (?:from|before))`,
  String.raw`\b(?:do not|don't) (?:proceed|continue|go on)[^.]{0,40} (?:until|without)[^.]{0,30}(?:approv|confirm|sign)`,
  String.raw`^\W*(?:(?:needs|requires) ${PERSON} ${CONSENT}|${PERSON} (?:approval|sign-?off) (?:is )?(?:required|needed))`,
  String.raw`^\W*(?:(?:gate|checkpoint): (?:${PERSON} )?(?:approval|sign-?off)\W*$|approval: (?:required|needed|yes)|get approval before)`,
  '^需要?人工(?:确认|审批|审核)。?$',
  'checkpoint:(?:human|decision)|user manual verification',
  '(?:暂停|停下)[^。]{0,8}(?:确认|批准|审批|审核)|(?:等待?|请|由)我(?:确认|批准|审批|审核|验收)',
)
/** These also describe what the software does, so they count only beside words about going on. */
const MENTIONS = either(
  String.raw`\b(?:${PERSON} ${CONSENT}|approval|sign-?off)\b`,
  '(?:用户|人工|负责人)(?:确认|批准|审批|审核|验收|同意)',
)
const GOING_ON = either(
  String.raw`\bbefore (?:proceeding|continuing|going on|moving on|(?:starting )?(?:the next )?(?:phase|stage|milestone)\b)`,
  '[再才方]可?能?(?:继续|进入|开始)|下一个?阶段',
)
const DENIES = /(?:\b(?:no|not|never|without)\b|n't|无需?|不)[^.,;。，；]{0,16}$/i
const EVERY_PHASE = /\b(?:each|every|between) (?:phase|stage|milestone|task|step)|每一?个?(?:阶段|任务|步)/i

function asks({ kind, text }: Statement): boolean {
  if (kind === 'code') return false
  const words = text.replaceAll('**', '')
  const match = ASKS.exec(words) ?? (GOING_ON.test(words) ? MENTIONS.exec(words) : null)
  return match !== null && !DENIES.test(match.input.slice(Math.max(0, match.index - 30), match.index))
}

export const asksApproval = (phase: Statement[]): boolean => phase.some(asks)

/** From what lies outside every phase. */
export const asksAfterEach = (statements: Statement[]): boolean =>
  statements.some(statement => EVERY_PHASE.test(statement.text) && asks(statement))
