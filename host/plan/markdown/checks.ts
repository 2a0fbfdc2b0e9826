/** Finds what a plan gives as its checks: where they stand, and how surely each is meant as one. */
import type { CheckProposal } from '../../contract/check-proposal.ts'
import { sortOf } from './commands.ts'
import { startsCommand } from './programs.ts'
import { type Offer, proposalsOf, type Setting } from './proposals.ts'
import { isMeantToFail, NOT_TO_RUN } from './remarks.ts'
import { commandsOf, masked, type Written } from './shell-text.ts'
import type { Statement } from './statements.ts'
import { topicOf } from './topics.ts'

const CHECK_WORDS =
  'checks?|checkpoint|verify|verifications?|validate|validation|tests?|testing|acceptance|gates?|automated' +
  '|(?:done|complete|finished) when|done means|(?:done|completion|success|exit|pass) (?:criteria|criterion|conditions?)' +
  '|definition of done|dod'
const CHINESE_CHECK_WORDS =
  '验证|驗證|验收|驗收|检查|檢查|测试|測試|校验|自测|自检|门禁|(?:完成|通过|通過|成功|退出)的?(?:标准|標準|条件|條件|判据|判定|定义|定義|标志)'
const QUALIFIERS = String.raw`final|overall|full|quick|automated|automatic|independent|quality|regression|required|run|phase \S+|how to|to`
const ENGLISH_LABEL =
  String.raw`(?:(?:step|task) [\d.]+[:.]? (?=verif|final))?(?:(?:${QUALIFIERS}) ){0,2}(?:${CHECK_WORDS})` +
  String.raw`(?: (?:and|&|/) \w+)?(?: (?:commands?|criteria|steps?|plan|with|it|by|checks?|checklist|tests?|gates?))?`
const CHINESE_LABEL = String.raw`(?:\p{sc=Han}{1,3}、)?\p{sc=Han}{0,4}(?:${CHINESE_CHECK_WORDS})\p{sc=Han}{0,3}`
const LEAD = String.raw`^(?:\[.\]|[^\p{L}\x60<]){0,12}`
const LABEL = new RegExp(
  String.raw`${LEAD}(?:${ENGLISH_LABEL}|${CHINESE_LABEL})(?:[*_\s]{0,3}[(（][^()（）\x60]{1,60}[)）])?` +
    String.raw`[*_\s]{0,3}(?:[:：]|[—–-] |\.\*\*|$)[*_\s]{0,4}|^<(?:verify|verification|automated|check)>\s*(?:<automated>)?`,
  'iu',
)
const ABOUT_CHECKING = new RegExp(String.raw`\b(?:${CHECK_WORDS})\b|${CHINESE_CHECK_WORDS}`, 'i')
const RUN = /\b(?:(?:re-?)?run(?:ning)?|execute)\b|运行|執行|执行|跑/i
const PASSES =
  /\b(?:verify|check|ensure|confirm|validate|pass(?:es|ing)?|green|succeeds?|clean(?:ly)?|exits? 0)\b|通过|通過|确保|确认|验证|成功|全绿|[单包]测/i
const EXPECTED = new RegExp(
  String.raw`${LEAD}(?:expect(?:ed)?\b|(?:example )?output\W*$|预期|預期|期望|输出\W*$)`,
  'iu',
)

/** A test that is run to see it fail is a step of the work. */
const RED_RUN = /^\W*(?:expected|预期|預期|期望)\W{1,6}(?:fail|失败|失敗)/i

const SHELL = /^(?:(?:ba|z|fi)?sh|shell|console|terminal|shell-?session|powershell|pwsh|ps1|cmd|bat)(?:\s|$)/i
const UNTYPED = /^(?:|text|txt|plaintext)$/i
const CODE_SPAN = /``([^`].{0,1000}?)``|`([^`]+)`/g
const BETWEEN_SENTENCES =
  /(?<=[.!?])\s+(?=[A-Z`])|。|[,;，；] ?(?=(?:and |then |再|然后)(?:manual|手动|人工))|[;；] ?(?=manual|手动|人工)/
/** In "`a` finds nothing; `b` finds one", each command has its own outcome. */
const BETWEEN_CHECKS = /(?<!`)[;；] ?(?=`)/
const ALONE_IN_CELL = /\| ?` ?\|/
/** A sentence that has no other words is only a list of commands. */
const FILLER =
  /^\[.\]|\b(?:step|and|then|run|must|should|all|both|pass(?:es)?|succeeds?|exits)\b|步骤|和|然后|运行|执行|全部|通过/gi
const STEP_OPENS_WITH_IT = /^(?:\[.\] )?\**(?:step|步骤) ?\d+[:：.*\s]+`/i
const NAMES_FOLDER =
  /` \(?(?:from|in|inside) (?:the )?`(?: directory| folder)?|^\W*(?:from|in) (?:the )?`(?: directory| folder)?,? run|在 ?` ?(?:目录)?[下中]?(?:运行|执行)/i
const PROSE = /\s(?:and|or|the|then|that|with|should|shows?|returns?|is|are|in|to|for|all|still)\b|[,\P{ASCII}]|\s\(/u
const OUTCOME =
  /(?:\s+(?:(?:must |should )?pass(?:es)?|succeeds|is green|exits 0)(?: with(?: no|out) \w+)?|\s*(?:全部)?通过)?(?:(?<![ ./])\.|。)?$/

/** A number in backticks is a result, which belongs to the words. */
const withPlainNumbers = (text: string) => text.replace(/(?<=[\s:：→为])`(\d{1,9})`/g, '$1')
const wordsOf = (text: string) => withPlainNumbers(text).replace(CODE_SPAN, '`')
const opening = ({ text }: Statement) => text.slice(0, 300)
const labelIn = (statement: Statement | undefined) =>
  statement && statement.kind !== 'code' ? LABEL.exec(opening(statement))?.[0] : undefined
const isLabel = (statement: Statement) => labelIn(statement) !== undefined
/** After "Test:" there may be a test's name or its file. */
const namesChecks = (label: string | undefined) =>
  label !== undefined && (!/test|测试|測試/i.test(label) || /command|run|命令|运行/i.test(label))
const isRemark = (other: Statement | undefined): other is Statement =>
  other !== undefined && other.kind !== 'code' && other.kind !== 'heading'
const isExpectation = (other: Statement | undefined): other is Statement =>
  isRemark(other) && EXPECTED.test(opening(other))

interface Place extends Setting {
  /** The offer for a command that stands here by itself, outside any sentence. */
  alone: Offer
}

function remarksOn(statements: Statement[], index: number): string {
  const [previous, statement, next] = [statements[index - 1], statements[index]!, statements[index + 1]]
  const { under, kind } = statement
  // What comes before a label is about the work, and says nothing of its check.
  const hasLabel = isLabel(statement)
  const leadsIn = isRemark(previous) && kind !== 'item' && !previous.text.includes('`') && !isExpectation(previous)
  // A step's heading speaks for its commands. A phase's may cover both the red run and the green.
  const isStep = under !== undefined && /^\W*(?:step|步骤)/i.test(opening(under)) && isMeantToFail(opening(under))
  const around = [(isStep || (isRemark(under) && !hasLabel)) && under, leadsIn && !hasLabel && previous]
  return [...around, isExpectation(next) && next].map(other => (other ? wordsOf(opening(other)) : '')).join('\n')
}

/** `from` is the line of the plan's or the phase's title. */
function isInChecks({ under }: Statement, from: number): boolean {
  for (let title = under; title && title.line > from; title = title.under) if (namesChecks(labelIn(title))) return true
  return false
}

function placeOf(statements: Statement[], index: number, from: number): Place {
  const [statement, next] = [statements[index]!, statements[index + 1]]
  const { under, kind } = statement
  const remarks = remarksOn(statements, index)
  const goesOn = isRemark(next) && next.kind !== 'item' && !isLabel(next) && !RUN.test(opening(next))
  const expected = isExpectation(next)
    ? statements.slice(index + 2, index + 12).filter(item => item.under === next)
    : []
  const following = kind === 'code' && goesOn ? [next, ...expected] : []
  const said = { remarks, outcome: following.map(other => wordsOf(opening(other))).join('\n') }
  const leadIn = under?.kind === 'heading' ? undefined : under
  const label = [statement, leadIn].map(labelIn).find(namesChecks)
  // "Validation:" and "Acceptance:" may also list what the product is to accept.
  if (label) return { ...said, offer: 'urged', alone: /validation|acceptance|校验/i.test(label) ? 'listed' : 'named' }
  if (namesChecks(labelIn(under)) || isInChecks(statement, from)) return { ...said, offer: 'labelled', alone: 'listed' }
  const hasExpectation = isExpectation(next) && RUN.test(kind === 'code' ? remarks : opening(statement))
  if (hasExpectation || [statement, under, leadIn?.under].some(labelIn))
    return { ...said, offer: 'labelled', alone: 'urged' }
  const isTold = kind === 'code' || (under !== undefined && (RUN.test(remarks) || ABOUT_CHECKING.test(opening(under))))
  return { ...said, offer: isTold ? 'told' : 'mentioned', alone: 'told' }
}

/** In a transcript, the lines without a prompt are output. */
function typedIn(text: string): string[] {
  const lines = text.split('\n')
  if (!lines.some(line => line.startsWith('$ '))) return lines
  const isTyped = (line: string, index: number) => /^(?:\$ |#)/.test(line) || /\\\s*$/.test(lines[index - 1] ?? '')
  return lines.filter(isTyped).map(line => line.replace(/^[$>] /, ''))
}

function inCode({ text, info, under }: Statement, place: Place): CheckProposal[] {
  const isShell = SHELL.test(info.trim())
  if (!isShell && (!UNTYPED.test(info.trim()) || isExpectation(under))) return []
  // This is a script that the plan wants written.
  if (text.startsWith('#!') && place.alone !== 'named') return []
  const written = commandsOf(typedIn(text))
  const sorts = written.map(({ command }) => sortOf(command))
  const isIntroduced = PASSES.test(place.remarks) || (under !== undefined && ABOUT_CHECKING.test(opening(under)))
  const isCheck = place.offer !== 'told' || (isIntroduced && sorts.includes('checks'))
  if (!isCheck) return proposalsOf([written], place)
  // A block without a language may as well be output, a drawing or source code.
  const isScript = isShell || sorts.includes('checks') || (place.alone === 'named' && !sorts.includes('text'))
  return proposalsOf([written], { ...place, offer: isScript ? 'named' : 'urged' })
}

const scriptOf = (span: string): Written[] => commandsOf([span.replace(/^[$>] +/, '')])

/** "Check: npm test", or a line of its own under a label. */
function unquoted(text: string, place: Place): CheckProposal[] {
  const command = text
    .replace(/(?:<\/\w+>){1,2}$/, '')
    .replaceAll('&amp;', '&')
    .replace(/^(?:\[.\] )?(?:run:? |运行|执行)?\s*/i, '')
    .replace(OUTCOME, '')
  const bare = masked(command)
  const listed = command.split(/,? and |, (?:then )?|、| ?和 ?/)
  if (listed.every(each => sortOf(each) === 'checks' && !PROSE.test(masked(each))))
    return proposalsOf(listed.map(scriptOf), place)
  if (PROSE.test(bare) && !/; (?:do|then) /.test(bare)) {
    const isCommand = startsCommand(command) && sortOf(command) === 'checks'
    return isCommand ? [{ leftOff: [{ command, reason: 'not-a-command' }] }] : []
  }
  // "make sure it works", "test login" and "login/logout works" are sentences.
  const hasSigns = /\s--?\w|&&|\||; do /.test(bare) || (/[/.]\w/.test(bare) && sortOf(command) === 'runs')
  return proposalsOf([scriptOf(command)], { ...place, offer: hasSigns ? place.offer : 'told' })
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

function offerIn(sentence: string, { offer, alone }: Place): Offer {
  const isBare = !/\p{L}/u.test(sentence.replace(FILLER, '')) || ALONE_IN_CELL.test(sentence)
  // Beside a command there may stand what it prints.
  const hasOutput = /→|[-=]>/.test(sentence) || (sentence.includes('|') && sentence.split('`').length > 2)
  if (isBare) return hasOutput && alone !== 'told' ? 'urged' : alone
  if (![RUN, PASSES, STEP_OPENS_WITH_IT].some(sign => sign.test(sentence))) return offer
  return offer === 'labelled' || offer === 'urged' ? 'urged' : 'told'
}

const onlyPrepares = (script: Written[]) => script.length === 1 && sortOf(script[0]!.command) === 'prepares'
const isSetup = (script: Written[]) => onlyPrepares(script) && /^(?:cd|export|source|\.) /.test(script[0]!.command)

/** `setup` holds the `cd` and the like that earlier spans of this list gave, which each later command needs. */
function inProse(statement: Statement, place: Place, setup: Written[]): CheckProposal[] {
  const { text } = statement
  const rest = text.slice(labelIn(statement)?.length)
  if (!rest.includes('`')) return place.alone !== 'told' && rest.length < 1000 ? unquoted(rest, place) : []
  // A table's cell has to escape its pipes.
  const unescaped = text.startsWith('|') ? rest.replaceAll('\\|', '|') : rest
  const spans = Array.from(withPlainNumbers(unescaped).matchAll(CODE_SPAN), ([, long, short]) =>
    (long ?? short)!.trim(),
  )
  const sentences = wordsOf(rest)
    .split(BETWEEN_SENTENCES)
    .flatMap(sentence => (place.alone === 'told' ? sentence : sentence.split(BETWEEN_CHECKS)))
  let taken = 0
  return sentences.flatMap((sentence, index) => {
    const own = spans.slice(taken, (taken += sentence.split('`').length - 1))
    const next = sentences[index + 1] ?? ''
    const outcome = next.includes('`') || NOT_TO_RUN.test(next.slice(0, 300)) ? '' : next.slice(0, 300)
    const remarks = [place.remarks, sentence.slice(0, 600), outcome].join('\n')
    const offer = offerIn(sentence, place)
    if (offer === 'mentioned') return []
    const folder = folderIn(sentence, own)
    const scripts = own.flatMap(span => {
      const script = span === folder ? [] : scriptOf(span)
      if (isSetup(script)) setup.splice(0, Infinity, ...keptBeside(setup, script[0]!), ...script)
      const isAllThereIs = spans.length === 1 && isLabel(statement)
      if (isAllThereIs && onlyPrepares(script)) return [script]
      if (script.length === 0 || onlyPrepares(script)) return []
      const isElsewhere = folder && !span.includes(folder.replace(/\/$/, ''))
      return [[...(isElsewhere ? scriptOf(`cd ${folder}`) : keptBeside(setup, script[0]!)), ...script]]
    })
    return proposalsOf(scripts, { offer, remarks })
  })
}

/** A command with a `cd` of its own is meant from the top. */
const keptBeside = (setup: Written[], { command }: Written) =>
  setup.filter(earlier => !(earlier.command.startsWith('cd ') && command.startsWith('cd '))).slice(-20)

function proposalsIn(
  statements: Statement[],
  from: number,
  isWanted: (statement: Statement) => boolean,
): CheckProposal[] {
  const setups = new Map<Statement, Written[]>()
  return statements.flatMap((statement, index) => {
    const { kind, text, under } = statement
    if (!/[a-z]/.test(text) || !isWanted(statement) || isExpectation(statement)) return []
    if (!isLabel(statement) && RED_RUN.test(statements[index + 1]?.text.slice(0, 40) ?? '')) return []
    if (kind === 'heading' && !(text.includes('`') && isLabel(statement))) return []
    const place = placeOf(statements, index, from)
    if (kind === 'code') return inCode(statement, place)
    const list = under && isLabel(under) ? under : statement
    if (!setups.has(list)) setups.set(list, [])
    return inProse(statement, place, setups.get(list)!)
  })
}

/** What the nearest title that says so is about. The plan's own title says nothing. */
function subjectOf({ under }: Statement, from: number): 'checking' | 'aside' | 'work' {
  for (let title = under; title && title.line > from; title = title.under) {
    if (title.kind === 'item' && title.text.length > 40) continue
    const words = title.text.slice(0, 80)
    if (/manual|rollback|reproduc|human|手动|手工|人工|回滚|复现/i.test(words) && !/automat|自动/i.test(words))
      return 'aside'
    if (ABOUT_CHECKING.test(words)) return 'checking'
    if (title.kind === 'heading' && topicOf(words) === 'background') return 'aside'
  }
  return 'work'
}

export function checksOfPhase(statements: Statement[]): CheckProposal[] {
  const from = statements[0]?.line ?? 0
  return proposalsIn(statements, from, statement => isLabel(statement) || subjectOf(statement, from) !== 'aside')
}

/** From what lies outside every phase. If there are no phases, that is the work too. */
export function overallChecks(statements: Statement[], titleLine: number, hasPhases: boolean): CheckProposal[] {
  const under = (subject: string) => (statement: Statement) => subjectOf(statement, titleLine) === subject
  const given = proposalsIn(statements, titleLine, statement => isLabel(statement) || under('checking')(statement))
  if (hasPhases || given.some(({ check }) => check)) return given
  return [...given, ...proposalsIn(statements, titleLine, under('work'))]
}
