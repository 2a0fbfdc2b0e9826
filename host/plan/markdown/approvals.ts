/** Whether a plan asks for a person's approval after a phase. */
import type { Statement } from './statements.ts'

const PERSON = String.raw`(?:user|human|manual|my|your|owner|maintainer|reviewer|stakeholder|team|lead)(?:'?s)?`
const CONSENT = '(?:approval|confirmation|sign-?off|go-?ahead|review)'
const ASKS = new RegExp(
  [
    String.raw`\b(?:pause|stop|wait|await|halt)\b(?: here| now)?(?:,? and (?:wait|ask))?(?: for)?(?: an?| the| explicit)* (?:${PERSON} )?${CONSENT}`,
    String.raw`\b(?:wait for|ask) (?:me|the user|a human|the owner) to (?:approve|confirm|review|sign off)`,
    String.raw`\b(?:get|obtain|ask for|request|needs?|requires?) (?:an? |the |explicit )*(?:${PERSON} ${CONSENT}|(?:approval|sign-?off) (?:from|before))`,
    String.raw`\b${PERSON} ${CONSENT} (?:is )?(?:required|needed|before|gate)`,
    String.raw`\b(?:approval|sign-?off) (?:is )?(?:required|needed) before`,
    String.raw`\b(?:do not|don't) (?:proceed|continue|go on)[^.]{0,40} (?:until|without)[^.]{0,30}(?:approv|confirm|sign)`,
    'checkpoint:(?:human|decision)|user manual verification',
    '(?:等待?|待|经|需要?|请|由)(?:用户|人工|我|负责人)(?:确认|批准|审批|审核|验收|同意)',
    '(?:暂停|停下)[^。]{0,8}(?:确认|批准|审批|审核)|(?:用户|人工)(?:确认|批准|审批|审核)(?:通过)?后[再才方]',
  ].join('|'),
  'i',
)
const DENIES = /(?:\b(?:no|not|never|without)\b|n't|无需?|不)[^.,;。，；]{0,16}$/i
const EVERY_PHASE = /\b(?:each|every|between) (?:phase|stage|milestone|task|step)|每一?个?(?:阶段|任务|步)/i

function asks({ kind, text }: Statement): boolean {
  const match = kind === 'code' ? null : ASKS.exec(text.replaceAll('**', ''))
  return match !== null && !DENIES.test(match.input.slice(Math.max(0, match.index - 30), match.index))
}

export const asksApproval = (phase: Statement[]): boolean => phase.some(asks)

/** From what lies outside every phase. */
export const asksAfterEach = (statements: Statement[]): boolean =>
  statements.some(statement => EVERY_PHASE.test(statement.text) && asks(statement))
