/** Finds the commands that a plan gives as checks. Where it is in doubt, it finds none. */
import { commandsIn, type Sort, sortOf } from './commands.ts'
import type { Statement } from './statements.ts'
import { topicOf } from './topics.ts'

/** Commands that share a shell, as those after a `cd` do. */
export type Script = string[]

const CHECK_WORDS =
  'checks?|checkpoint|verify|verification|validate|validation|tests?|testing|acceptance|gates?|automated|done when' +
  '|success criteria|exit criteria|definition of done'
const CHINESE_CHECK_WORDS = '验证|驗證|验收|驗收|检查|檢查|测试|測試|校验|自测|完成标准'
const LEAD = String.raw`^(?:\[.\]|[^\p{L}\x60<]){0,12}`
const LABEL = new RegExp(
  String.raw`${LEAD}(?:(?:(?:final|overall|quick|automated|independent|phase \S+|how to|to) )?(?:${CHECK_WORDS})` +
    String.raw`(?: (?:commands?|criteria|steps?|plan|with|it|by))?|\p{sc=Han}{0,4}(?:${CHINESE_CHECK_WORDS})\p{sc=Han}{0,2})` +
    String.raw`[*_\s]{0,3}(?:[:：]|[—–-] |\.\*\*|$)[*_\s]{0,4}|^<(?:verify|verification|automated|check)>\s*(?:<automated>)?`,
  'iu',
)
const ABOUT_CHECKING = new RegExp(String.raw`\b(?:${CHECK_WORDS})\b|${CHINESE_CHECK_WORDS}`, 'i')
const RUN = /\b(?:(?:re-?)?run(?:ning)?|execute)\b|运行|執行|执行|跑/i
const PASSES =
  /\b(?:verify|check|ensure|confirm|validate|pass(?:es|ing)?|green|succeeds?|clean(?:ly)?|exits? 0)\b|通过|通過|确保|确认|验证|成功|全绿/i
const EXPECTED = new RegExp(String.raw`${LEAD}(?:expect(?:ed)?\b|预期|預期|期望)`, 'iu')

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
const NOT_TO_RUN =
  /\b(?:(?:do not|don't|never|no need to|cannot|can't|without) (?:\w+ )?(?:run|use|execut)\w*|skip|avoid|instead of|manual(?:ly)?|optional(?:ly)?|baseline|(?:read|inspect) (?:the )?(?:current|existing))\b|不要|无需|不必|禁止|不运行|不执行|手动|手工|人工|可选/i
/** A search that finds nothing exits with 1. */
const FINDS_NOTHING = /\b(?:no|not|none|nothing|empty|zero|0|gone|removed|only)\b|无|没有|为空|不再|不应|零|仅|只/i
const SEARCHES = /(?:^|&& |\| ?)(?:git )?(?:grep|rg|ls) /

const SHELL = /^(?:|(?:ba|z)?sh|shell|console|terminal|shell-?session|text|powershell|pwsh)$/i
const CODE_SPAN = /``([^`].{0,1000}?)``|`([^`]+)`/g
const ALONE_IN_CELL = /\| ?` ?\|/
const NAMES_FOLDER =
  /` (?:from|in|inside) (?:the )?`(?: directory| folder)?|^\W*(?:from|in) (?:the )?`(?: directory| folder)?,? run|在 ?` ?(?:目录)?[下中]?(?:运行|执行)/i
const PROSE = /\s(?:and|or|the|then|that|with|should|shows?|returns?|is|are|in|to|for|all|still)\b|[,\P{ASCII}]|\s\(/u
const OUTCOME =
  /(?:\s+(?:(?:must |should )?pass(?:es)?|succeeds|is green|exits 0)(?: with(?: no|out) \w+)?|\s*(?:全部)?通过)?(?:(?<![ ./])\.|。)?$/

/** How surely the plan offers a command as a check, and so which sorts we take. */
const TAKEN = {
  named: ['checks', 'runs', 'shows', 'unknown'],
  labelled: ['checks', 'runs'],
  told: ['checks'],
  mentioned: [],
} satisfies Record<string, Sort[]>
type Offer = keyof typeof TAKEN

const wordsOf = (text: string) => text.replace(CODE_SPAN, '`')
const opening = ({ text }: Statement) => text.slice(0, 300)
const isLabel = (statement: Statement) => LABEL.test(opening(statement))
const isMeantToFail = (words: string) =>
  MEANT_TO_FAIL.test(words.replace(PASSES_AFTERWARDS, '')) || SHOUTS_FAILURE.test(words)

/** What the lines around a statement say of its commands. */
interface Setting {
  offer: Offer
  /** What introduces them, and what is expected of them. */
  remarks: string
}

function settingOf(statements: Statement[], index: number): Setting {
  const statement = statements[index]!
  const { under, kind } = statement
  const previous = statements[index - 1]
  const isRemark = (other: Statement | undefined): other is Statement =>
    other !== undefined && other.kind !== 'code' && other.kind !== 'heading'
  const leadsIn = isRemark(previous) && kind !== 'item' && !previous.text.includes('`')
  // A step's heading speaks for its commands. A phase's may cover both the red run and the green.
  const isStep = under?.kind === 'heading' && /^\W*(?:step|步骤)/i.test(under.text) && isMeantToFail(opening(under))
  const before = [(isRemark(under) || isStep) && under, leadsIn && !EXPECTED.test(opening(previous)) && previous]
  const next = statements[index + 1]
  const expected = isRemark(next) && EXPECTED.test(opening(next)) && next
  const remarks = [...before, expected].map(other => (other ? wordsOf(opening(other)) : '')).join('\n')
  const labels = [statement, under, under?.kind === 'heading' ? undefined : under?.under]
  if (labels.some(other => other && other.kind !== 'code' && isLabel(other))) return { offer: 'labelled', remarks }
  if (expected && RUN.test(kind === 'code' ? remarks : opening(statement))) return { offer: 'labelled', remarks }
  const isTold = kind === 'code' || (under !== undefined && (RUN.test(remarks) || ABOUT_CHECKING.test(opening(under))))
  return { offer: isTold ? 'told' : 'mentioned', remarks }
}

function isTaken(command: string, offer: Offer, remarks: string): boolean {
  const sorts: Sort[] = TAKEN[offer]
  return sorts.includes(sortOf(command)) && !(SEARCHES.test(command) && FINDS_NOTHING.test(remarks))
}

/** Where one command is dropped, the others may have depended on it, and only those that plainly check are kept. */
function scriptsOf(lines: string[], { offer, remarks }: Setting): Script[] {
  if (isMeantToFail(remarks) || NOT_TO_RUN.test(remarks)) return []
  const commands = lines.flatMap((line, index) => {
    const comments = [lines[index - 1], lines[index + 1]].filter(other => other?.trimStart().startsWith('#'))
    const remark = [...comments, /\s#.*/.exec(line)?.[0]].join('\n')
    const isWanted = !isMeantToFail(remark) && !line.trimStart().startsWith('#')
    return isWanted ? commandsIn(line).map(text => ({ text, sort: sortOf(text), remark })) : []
  })
  const isWhole = commands.every(({ sort }) => sort !== 'unfit')
  const scripts: Script[] = []
  let prepared: Script = []
  let shared: Script | undefined
  for (const { text, sort, remark } of commands) {
    // "cd web && …" and then "cd api && …" are both meant from the top.
    if (/^cd (?!\.\.|-)/.test(text)) [prepared, shared] = [[], undefined]
    if (sort === 'prepares') prepared.push(text)
    else if (isTaken(text, isWhole || offer === 'mentioned' ? offer : 'told', remarks + remark)) {
      if (shared) shared.push(...prepared, text)
      else scripts.push([...prepared, text])
      if (prepared.length > 0 || text.startsWith('cd ')) shared ??= scripts.at(-1)
      prepared = []
    }
  }
  return scripts
}

function inCode({ text, info }: Statement, setting: Setting): Script[] {
  // A script that the plan wants written, or one with branches, cannot be taken line by line.
  if (!SHELL.test(info.trim()) || /^#!|<<|^[ \t]*(?:fi|done|esac|\})[ \t]*$/m.test(text)) return []
  // What follows a server that was started in the background needs it.
  if (/[^&]&[ \t]*$/m.test(text)) return []
  const lines = text.replace(/\\[ \t]*\n\s*/g, '').split('\n')
  const prompted = lines.filter(line => line.startsWith('$ '))
  return scriptsOf(prompted.length > 0 ? prompted : lines, setting)
}

/** "Check: npm test", or a line of its own under a label. */
function unquoted(text: string, setting: Setting): Script[] {
  const command = text
    .replace(/(?:<\/\w+>){1,2}$/, '')
    .replaceAll('&amp;', '&')
    .replace(/^(?:\[.\] )?(?:run:? |运行|执行)?\s*/i, '')
    .replace(OUTCOME, '')
  if (PROSE.test(command.replace(/"[^"]*"|'[^']*'/g, ''))) return []
  // "make sure it works" and "test login" are sentences.
  const hasSigns = /\s-|[/.]\w/.test(command)
  return scriptsOf([command], { ...setting, offer: hasSigns ? setting.offer : 'told' })
}

/** Where a sentence says to run its commands. Each of its `spans` stands in it as one backtick. */
function folderIn(sentence: string, spans: string[]): string | undefined {
  const match = NAMES_FOLDER.exec(sentence)
  if (!match) return undefined
  const upToFolder = sentence.slice(0, match.index + match[0].lastIndexOf('`'))
  const folder = spans[upToFolder.split('`').length - 1] ?? ''
  const isFolder = folder.endsWith('/') || /directory|folder|目录/i.test(match[0])
  return isFolder && /^\w[\w@/-]{0,200}$/.test(folder) ? folder : undefined
}

function inProse({ text }: Statement, setting: Setting): Script[] {
  const label = LABEL.exec(text)?.[0] ?? ''
  const rest = text.slice(label.length)
  if (!rest.includes('`')) return setting.offer === 'labelled' && rest.length < 300 ? unquoted(rest, setting) : []
  const spans = Array.from(rest.matchAll(CODE_SPAN), ([, long, short]) => (long ?? short)!.trim())
  const sentences = wordsOf(rest).split(
    /(?<=[.!?])\s+(?=[A-Z`])|。|[,;，；] ?(?=(?:and |then |再|然后)(?:manual|手动|人工))|[;；] ?(?=manual|手动|人工)/,
  )
  let taken = 0
  return sentences.flatMap((sentence, index) => {
    const own = spans.slice(taken, (taken += sentence.split('`').length - 1))
    const next = sentences[index + 1] ?? ''
    const outcome = next.includes('`') || NOT_TO_RUN.test(next.slice(0, 300)) ? '' : next.slice(0, 300)
    const remarks = [setting.remarks, sentence.slice(0, 600), outcome].join('\n')
    const isBare = !/\p{L}/u.test(sentence.replace(/^\[.\]|\band\b|和/g, '')) || ALONE_IN_CELL.test(sentence)
    const offer = offerIn(sentence, setting.offer, isBare, label)
    const folder = folderIn(sentence, own)
    const scripts = own.flatMap(span => (span === folder ? [] : scriptsOf([span], { offer, remarks })))
    return scripts.map(script =>
      folder && !script[0]!.includes(folder.replace(/\/$/, '')) ? [`cd ${folder}`, ...script] : script,
    )
  })
}

function offerIn(sentence: string, around: Offer, isBare: boolean, label: string): Offer {
  // After "Test:" there may be a test's name or its file.
  if (isBare && label && !/test|测试|測試/i.test(label)) return 'named'
  if (around !== 'mentioned') return around
  return isBare || RUN.test(sentence) || PASSES.test(sentence) ? 'told' : 'mentioned'
}

function scriptsIn(statements: Statement[], isWanted: (statement: Statement) => boolean): Script[] {
  return statements.flatMap((statement, index) => {
    const { kind, text } = statement
    if (kind === 'heading' || !/[a-z]/.test(text) || !isWanted(statement)) return []
    if (kind !== 'code' && EXPECTED.test(opening(statement))) return []
    const setting = settingOf(statements, index)
    return kind === 'code' ? inCode(statement, setting) : inProse(statement, setting)
  })
}

/** What the nearest title that says so is about. The plan's own title says nothing. */
function subjectOf({ under }: Statement, from: number): 'checking' | 'aside' | 'work' {
  for (let title = under; title && title.line > from; title = title.under) {
    if (title.kind === 'item' && title.text.length > 40) continue
    const words = title.text.slice(0, 80)
    if (/manual|rollback|reproduc|human|手动|手工|人工|回滚|复现/i.test(words)) return 'aside'
    if (ABOUT_CHECKING.test(words)) return 'checking'
    if (title.kind === 'heading' && topicOf(words) === 'background') return 'aside'
  }
  return 'work'
}

export function checksOfPhase(statements: Statement[]): Script[] {
  const from = statements[0]?.line ?? 0
  return scriptsIn(statements, statement => isLabel(statement) || subjectOf(statement, from) !== 'aside')
}

/** From what lies outside every phase. If there are no phases, that is the work too. */
export function overallChecks(statements: Statement[], titleLine: number, hasPhases: boolean): Script[] {
  const under = (subject: string) => (statement: Statement) => subjectOf(statement, titleLine) === subject
  const given = scriptsIn(statements, statement => isLabel(statement) || under('checking')(statement))
  return given.length > 0 || hasPhases ? given : scriptsIn(statements, under('work'))
}
