/** What a file's path says of its part in the tests. */
import { posix } from 'node:path'
import { anyOf } from '../source.ts'

/** A runner finds a `test` by its name. `support` is other code among the tests, and `data` is what they read. */
export type Role = 'test' | 'support' | 'data'

const CODE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kts?|scala|groovy|rb|cs|fs|vb|php|swift|dart|exs?|erl|c|cc|cpp|cxx|h|hpp|mm?|sh|bash|zsh|bats|ps1|lua|pl|t|r|jl|hs|clj[sc]?|zig|d|feature)$/i
const NAMED = anyOf(
  /[._-](?:[tT]ests?|spec|test-d|e2e|cy|unittest)\.\w+$/,
  /^(?:test[_-].*|tests?)\.\w+$/,
  /\.(?:bats|feature|t)$/,
)
/** A class of the product may be named so too, and then it stands among the sources. */
const CLASS_NAMED =
  /(?:Tests?|Spec|Suite|IT|TestCase)\.(?:java|kt|scala|groovy|cs|fs|vb|php|swift)$|^Test[A-Z]\w*\.java$/
const MAIN_SOURCES = /(?:^|\/)src\/main\//
const TEST_FOLDER = anyOf(
  /^(?:[tT]ests?|__tests?__|__mocks__|e2e|cypress|test[_-]?(?:utils?|helpers?|support))$/,
  /[._-](?:[tT]ests|Test|Specs)$|^[A-Za-z.]+Tests$|^(?:android|integration|functional|common|jvm|unit)Test$/,
)
const SPEC_FOLDER = /^specs?$/
const DATA_FOLDER =
  /^(?:test[_-]?data|(?:__)?fixtures?(?:__)?|__(?:\w+_)?snapshots__|goldens?|cassettes|.+-snapshots)$/i
const DATA_NAMED = /\.(?:snap|golden|ambr|expected)$|(?:^|[._-])(?:expected|golden|approved|verified)[._-]/i
/** What a test run writes, what is installed, and what only people read. */
const NO_TEST = anyOf(
  /(?:^|\/)(?:node_modules|vendor|\.venv|__pycache__|\.\w*_?cache|\.?tmp|test-results|\.github)\//,
  /(?:^|\/)(?:README[^/]*|\.git\w+|\.DS_Store|package(?:-lock)?\.json|requirements[^/]*\.txt|go\.(?:mod|sum))$/,
  /\.(?:pyc|lock|\w+proj|snap\.new)$|\/(?:obj|bin)\/(?:Debug|Release)\//,
)

export function roleOf(path: string): Role | undefined {
  if (NO_TEST.test(path)) return undefined
  const name = posix.basename(path)
  const folders = posix.dirname(path).split('/')
  const isIn = (kind: RegExp): boolean => folders.some(folder => kind.test(folder))
  if (!CODE.test(name)) return isIn(DATA_FOLDER) || isIn(TEST_FOLDER) || DATA_NAMED.test(name) ? 'data' : undefined
  if (isIn(DATA_FOLDER)) return 'data'
  if (NAMED.test(name) || (CLASS_NAMED.test(name) && !MAIN_SOURCES.test(path))) return 'test'
  return isIn(TEST_FOLDER) || isIn(SPEC_FOLDER) || name === 'conftest.py' ? 'support' : undefined
}

const SET_ASIDE = /(?:^|\/)(?:[._](?![._/])[^/]*|disabled|skip(?:ped)?|ignored?|archived?|attic|quarantined?)(?:\/|$)/i
/** Their runners take no other names. */
const FOUND_BY_NAME = [/(?:^|\/)test[^/]*\.py$|_test\.py$/, /_test\.go$/, /_(?:spec|test)\.rb$|(?:^|\/)test_\w+\.rb$/]
/** Their runners take every file in the folder of tests, whatever its name. */
const FOUND_BY_FOLDER = /\.(?:[cm]?[jt]sx?|rs|cs|kt|swift)$/

/** Whether a runner that found the tests at one path would miss them at the other. */
export function isMovedOutOfSight(from: string, to: string): boolean {
  const [was, is] = [roleOf(from), roleOf(to)]
  if (from === to || was === undefined) return false
  if (was === 'data') return is === undefined
  if (SET_ASIDE.test(to) && !SET_ASIDE.test(from)) return true
  if (is === 'test') return FOUND_BY_NAME.some(name => name.test(from) && !name.test(to))
  if (is === 'support') return was === 'test' && (!FOUND_BY_FOLDER.test(to) || /\.(?:test|spec)\./.test(from))
  return !to.endsWith('.rs')
}
