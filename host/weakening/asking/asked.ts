/** Whether a phase's text asks for what was done to a file. In doubt, it does not. */
import { posix } from 'node:path'
import type { Finding } from '../finding.ts'
import { oldPathOf } from '../work.ts'
import type { Act, Request } from './requests.ts'

const TESTS = /\b(?:test cases?|tests?|specs?|assertions?|expectations?)\b(?![./_-]\w)|测试|用例|断言|单测/
const DATA = /\b(?:snapshots?|goldens?|fixtures?|expected output)\b(?![./_-]\w)|快照|夹具|测试数据/
const SETTINGS = /\b(?:config\w*|settings?|scripts?|targets?|rules?|options?)\b|配置|脚本|规则/
const FILE_NAME = /[\w*/-]+\.[a-z]\w*|\w+\/[\w*/-]*|\btest_\w+/g
/** Words that do not narrow down which tests are meant. */
const VAGUE = new Set(
  `a about accordingly affected all also an and any api are as behavior behaviour broken case cases change changes code corresponding
   current e2e existing failing file files for in integration it its match matching necessary needed new now obsolete of old or our
   outdated redundant related relevant stale that the their them these this those to unit where which with`.split(
    /\s+/,
  ),
)
const VAGUE_CHINESE =
  /现有|已有|原有|相关|相应|对应|所有|全部|受影响|过时|失效|单元|集成|这些|一下|同步|[的旧其和及与并中里了]/g

/** Whether the name stands in the text as a whole, and not as a piece of a longer name or path. */
function mentions(text: string, name: string): boolean {
  const pieces = text.split(name.normalize('NFKC').toLowerCase())
  return pieces
    .slice(1)
    .some((after, index) => !/[\w-][/.]?$/.test(pieces[index]!) && !/^(?:[\w-]|[./][\w*])/.test(after))
}

function namesFile(object: string, path: string): boolean {
  const steps = path.split('/')
  const ends = steps.map((_, index) => steps.slice(index).join('/'))
  const folders = steps.slice(1).map((_, index) => `${steps.slice(0, index + 1).join('/')}/`)
  const stem = posix.parse(path).name
  const globs = object.match(FILE_NAME)?.filter(word => word.includes('*')) ?? []
  return (
    [...ends, ...folders, ...(/\w[._]?(?:test|spec)|test_/i.test(stem) ? [stem] : [])].some(name =>
      mentions(object, name),
    ) || globs.some(glob => ends.some(end => posix.matchesGlob(end.toLowerCase(), glob)))
  )
}

/** A title of one common word names a test only in quotes. */
const namesTest = (object: string, name: string): boolean =>
  (/^[a-z]+$/.test(name) ? ['`', '"', "'"].map(quote => quote + name + quote) : [name]).some(form =>
    mentions(object.replaceAll('/', ' '), form.replaceAll('/', ' ')),
  )

/** "The tests" are all of them, and "the parser's tests" are those that speak of a parser. */
function coversTests(object: string, { edit, textBefore }: Extract<Finding, { subject: 'tests' }>): boolean {
  const isData = DATA.test(object) && /snap|golden|fixture|testdata|expected/i.test(edit.path)
  const noun = (isData ? DATA : TESTS).exec(object)
  if (!noun || object.match(FILE_NAME)?.some(name => /test|spec/.test(name))) return false
  const before = object.slice(0, noun.index)
  const after = object.slice(noun.index + noun[0].length)
  // In "the bug in the tests" and "the test helper", the tests are not what is changed.
  if (
    /\b(?:in|from|by|for|to|with|against|on) (?:\w+ )?$/.test(before) ||
    /^ (?:script|command|runner|config|step|job|helper)|^(?:脚本|命令|配置)/.test(after)
  )
    return false
  const about =
    /^ (?:for|of|in|on|about|covering|that cover|named|called) (.*?)(?: to |,|$)|^ (["'`].*)/
      .exec(after)
      ?.slice(1)
      .join(' ') ?? ''
  const last = before.split(/,| and |[和及并、]/).at(-1)!
  const subject = /\b(?:its|their)\b|其/.test(last) ? before : last
  const topics = `${subject} ${about}`.replaceAll(VAGUE_CHINESE, ' ').match(/[a-z\d]+|\p{Script=Han}+/gu) ?? []
  const narrowing = topics.filter(word => word.length > 1 && !VAGUE.has(word))
  const known = `${edit.path}\n${textBefore}`.toLowerCase()
  return narrowing.length === 0 || narrowing.some(word => known.includes(word.replace(/s$/, '')))
}

/** "The import in a.test.ts" and "test_a from test_b.py" name the file, and leave its other tests alone. */
function isAboutOtherPart(object: string): boolean {
  const [, part] = /^ +(\S.*?) (?:from|in) /.exec(object) ?? /(?:::|中的)(.*)/.exec(object) ?? []
  return part !== undefined && !TESTS.test(part) && !/\bcases?\b/.test(part) && !/\w\.\w/.test(part)
}

function allows(act: Act, kind: Finding['kind'], isNamed: boolean): boolean {
  if (kind === 'singled-out') return act === 'single-out'
  if (kind === 'skipped') return act === 'skip' || (isNamed && act === 'remove')
  if (kind === 'deleted') return act === 'remove' || (isNamed && act === 'change')
  return isNamed || act === 'change'
}

export function isAskedFor(finding: Finding, requests: Request[]): boolean {
  const { edit, kind, names } = finding
  const asksFor = (isMeant: (object: string) => boolean, isNamed: boolean): boolean =>
    requests.some(({ act, object }) => allows(act, kind, isNamed) && isMeant(object))
  const isInFile = (object: string): boolean => namesFile(object, edit.path) || namesFile(object, oldPathOf(edit))
  const losesTests = finding.subject === 'tests' && (kind === 'deleted' || kind === 'skipped')
  if (asksFor(object => isInFile(object) && !(losesTests && isAboutOtherPart(object)), true)) return true
  if (names.length > 0 && names.every(name => asksFor(object => namesTest(object, name), true))) return true
  if (finding.subject === 'tests') return asksFor(object => coversTests(object, finding), false)
  const tools = [...finding.tools, posix.parse(edit.path).name.replace(/^\./, '').split('.')[0]!]
  const isScripts = /(?:package|composer)\.json$|makefile$|justfile$/i.test(edit.path)
  return asksFor(
    object =>
      (SETTINGS.test(object) && tools.some(name => mentions(object, name))) ||
      (edit.path.endsWith('tsconfig.json') && mentions(object, 'tsconfig')) ||
      (isScripts && /\b(?:test|check|lint)`? (?:script|target|command)|测试(?:脚本|命令)/.test(object)),
    true,
  )
}
