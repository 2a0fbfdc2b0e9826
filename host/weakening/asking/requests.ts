/** The changes that a phase's text orders, in English or Chinese, each as a verb and its object. */
import { anyOf } from '../source.ts'

export type Act = 'change' | 'remove' | 'skip' | 'single-out'

export interface Request {
  act: Act
  /** In lower case. */
  object: string
}

/** An English word counts only on its own, and not as a piece of a path or a call. */
const words = (english: string, chinese: string): RegExp =>
  new RegExp(
    String.raw`(?<![\w/-])(?:${english.replaceAll(/,\s+/g, '|')})(?![\w/(-]|\.\w)|${chinese.replaceAll(' ', '|')}`,
  )

const VERBS: Record<Act, RegExp> = {
  'change': words(
    `updat(?:e|ing), chang(?:e|ing), edit, modify, adjust, adapt, rewrite, rework, revise, amend, correct, fix, repair,
     refactor, rename, move, migrate, convert, port, replace, regenerate, refresh, relax, loosen, lower, split, merge,
     consolidate, configure, set(?! up), switch`,
    '更新 修改 改动 调整 改写 重写 改为 改成 修正 修复 重构 重命名 迁移 移动 替换 重新生成 放宽 合并 拆分',
  ),
  'remove': words('remov(?:e|ing), delet(?:e|ing), drop, retire, prune, get rid of', '删除 删掉 删去 移除 去掉'),
  'skip': words('skip, disable, turn off, ignore, exclude, quarantine, xfail', '跳过 禁用 忽略 排除 停用 关闭'),
  'single-out': anyOf(/\.only\b/, words('single out, focus(?! on)', '只运行 仅运行')),
}
const ACTS = Object.keys(VERBS) as Act[]
const VERB = new RegExp(anyOf(...Object.values(VERBS)), 'g')

const FORBIDS = anyOf(
  words(
    'not, never, no, without, avoid, nor, neither, cannot, instead of, rather than, unless, out of scope, non-goals?',
    '不要 不得 不能 不可 不许 不准 不应 不用 不必 不需 不允许 不做 无需 禁止 严禁 避免 勿 而不是 非目标 范围之?外',
  ),
  /n['’]t\b|(?<![分特区类级识])别|不(?=[修改删更跳调动]|$)/,
)
/** A ban does not reach past these. In Chinese, a ban's own verbs are listed with another sign than the comma. */
const NEW_CLAUSE = /\b(?:but|so|instead,)(?= )|但|(?<=\p{Script=Han}),/u
const LEFT_ALONE = words(
  'unchanged, untouched, as is, as they are, is not, is forbidden, is cheating, off limits',
  '保持不变 原样',
)
/** What follows these is the aim or the means of a change, and not what is to be changed. */
const ENDS_OBJECT = anyOf(
  words(
    `so, until, such that, in order, to (?:make|pass|get|satisfy|keep|match|meet|agree), then, but, because, while, when,
     if, per, according, against, as, make, makes, making, ensure, keep, keeping, leave, leaving, run, running, rerun,
     verify, confirm, check with, add, write, create, see, using, (?:caught|found|shown|reported|covered|required) by,
     tested, breaks?, fails? in, pytest, npm, npx`,
    '使 让 以便 直到 确保 保证 然后 运行 执行 通过 新增 添加 编写 补充 满足 参考 保持',
  ),
  /\b(?:check|tests?): /,
)
/** The last clause has a verb of its own: "…, and the tests must pass". */
const OWN_VERB = /(?:,| and )[^,]*(?:\b(?:must|should|pass(?:es)?|stays?|remains?|green)\b|必须|应当|应该|需要|全部$).*/
/** "In a.test.ts, update…", "a.test.ts: remove…", a row of a table, "把…删除" and "…需要更新". */
const FRONTED = /^\W*in (.*)|^(.*)(?:[:—|]| -) *$|[把将在](.*)|^([^,]*)(?:需要?|应该?|要)\S{0,2}$/
/** To fix a test is to make it pass, unless the text says that the test itself is at fault. */
const MENDS = /fix|repair|修复/
const AT_FAULT = /\b(?:typo|wrong|incorrect|outdated|stale|flaky|expect|assert|import)|错误的|过时|断言|期望|预期/

function requestsInSentence(sentence: string): Request[] {
  const verbs = [...sentence.matchAll(VERB)]
  return verbs.flatMap(({ 0: verb, index }, at) => {
    const lead = sentence.slice(0, index)
    const isNoun = /\b(?:the|this|a|that|your) $/.test(lead)
    if (isNoun || FORBIDS.test(lead.split(NEW_CLAUSE).at(-1)!)) return []
    const rest = sentence.slice(index + verb.length, verbs[at + 1]?.index)
    const own = rest.split(ENDS_OBJECT)[0]!.split(FORBIDS)[0]!.replace(OWN_VERB, '')
    const object = `${FRONTED.exec(lead)?.slice(1).find(Boolean) ?? ''} ${own}`
    if (LEFT_ALONE.test(rest.split(/,| and /)[0]!) || (MENDS.test(verb) && !AT_FAULT.test(object))) return []
    return { act: ACTS.find(act => VERBS[act].test(verb))!, object }
  })
}

const PASSIVE =
  /^(.*?) (?:(?:should|must|will|can|may|needs? to|ha(?:s|ve) to) be|needs?) (updat|chang|rewrit|adjust|regenerat|remov|delet|dropp|skipp|disabl)(?:ed|ten|ing)\b/
const MARKED = /\bmark (.*?) (?:as|with) \W*(?:\w+\.)*(?:skip|xfail|pending|ignore|disabled|todo)\w*/

function inActiveVoice(sentence: string): string {
  const [, object, stem = ''] = PASSIVE.exec(sentence) ?? []
  if (object === undefined || FORBIDS.test(object)) return sentence.replace(MARKED, 'skip $1')
  if (/remov|delet|dropp/.test(stem)) return `remove ${object}`
  return `${/skipp|disabl/.test(stem) ? 'skip' : 'update'} ${object}`
}

const CHECK_LINE = /^\W*(?:(?:check|verify|verification|run|done when|acceptance)s?|检查|验证|验收|运行)\W*:/
const COMMAND =
  /`(?:npm|npx|pnpm|yarn|node|pytest|python3?|go|cargo|make|mvn|dotnet|bundle|sh|bash|vitest|jest) [^`]*`/g
const SENTENCE_END = /[.!?;](?=\s|$)|。|(?<=\p{Script=Han})[!?;]/u
const ITEM = /^ ?(?:[-*+]|\d+[.)]) (?:\[.\] )?/
const WRAPPED = /(?<=[\w,`])\n *(?=[a-z`])(?!``)/g
/** Of a sentence. What a longer one asks for beyond this is not granted. */
const LONGEST = 600

/** A line that ends in a colon begins each item under it, and so does a heading such as "Out of scope". */
function statementsIn(text: string): string[] {
  let lead = ''
  return text.split('\n').map(line => {
    if (ITEM.test(line)) return `${lead} ${line.replace(ITEM, '')}`.trim()
    const last = line.trim().split(SENTENCE_END).at(-1)!.slice(-LONGEST)
    const leads = last.endsWith(':') || (line.startsWith('#') && FORBIDS.test(last.toLowerCase().slice(0, 20)))
    if (line.trim() !== '') lead = leads ? last : ''
    return line
  })
}

export function requestsIn(phaseText: string): Request[] {
  const text = phaseText
    .normalize('NFKC')
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(/\*\*|\uFEFF/g, '')
    .replaceAll(/[ \t]+/g, ' ')
    .replaceAll(WRAPPED, ' ')
    .toLowerCase()
  return statementsIn(text)
    .flatMap(line => line.replaceAll(COMMAND, ' run ').split(SENTENCE_END))
    .map(sentence => sentence.slice(0, LONGEST))
    .filter(sentence => !CHECK_LINE.test(sentence))
    .flatMap(sentence => requestsInSentence(inActiveVoice(sentence)))
}
