/** What a piece of work did to the scripts that a check runs, and to the settings of its tools. */
import { posix } from 'node:path'
import type { Finding } from '../finding.ts'
import { anyOf, linesOf, streamOf } from '../source.ts'
import { type FileEdit, oldPathOf, textsOf, type Work } from '../work.ts'
import type { Part } from './parts.ts'
import type { Reach } from './walk.ts'

const TEST_FILE = /\b[\w-]{1,80}[._](?:test|spec)\.\w+|\btest_[\w.]+|\b[A-Z]\w*Tests?\b/g
/** Settings and options that tell a runner to leave tests out. */
const LEAVES_OUT = anyOf(
  /--(?:deselect|skip|test-skip-pattern|grep-invert|exclude-group|exclude-pattern)\b|\s-skip\b|-[km] ?\\?["']not /,
  /-D(?:skipTests|maven\.test\.skip)|<(?:skipTests|maven\.test\.skip)>true|-x test\b|excludeTestsMatching|--tag ~/,
  /\bcollect_ignore|\bpytest_ignore_collect\b|\bmark\.(?:skip|xfail)|\bgrepInvert\b|filter_run_excluding/,
  /\b(?:autotests|test) ?= ?false|<IsTestProject>false/,
)
const IGNORES = /exclude|ignore/i
/** A new file of settings is how a project begins, unless it makes the check look away. */
const LOOKS_AWAY =
  /exclude|ignore|skip|xfail|deselect|disable|modifyitems|makereport|exitstatus|autouse|passWithNo|["']off["']/i

/** Paths may climb above the check's directory, so they are compared from a deep one. */
const DEEP = '/_'.repeat(32)

const isWithin = (folder: string, path: string): boolean =>
  !posix.relative(`${DEEP}/${folder}`, `${DEEP}/${path}`).startsWith('..')

function partsOf(path: string, { files, tools }: Reach): Part[] {
  const folder = posix.dirname(path)
  const found = [...tools].flatMap(([tool, directories]) => {
    const parts = tool.files.filter(([name]) => name.test(path)).map(([, part]) => part)
    const isNear = (directory: string): boolean => isWithin(directory, folder) || isWithin(folder, directory)
    return parts.length > 0 && [...directories].some(isNear) ? parts : []
  })
  return path.includes('node_modules/') ? [] : [...new Set([...(files.get(path) ?? []), ...found])]
}

const countOf = (form: RegExp, text: string): number => text.match(new RegExp(form, `g${form.flags}`))?.length ?? 0

/** The test files that stand after a word such as `exclude`, in the same list or option. */
function ignoredTestsIn(text: string): string[] {
  const lists = text.split(IGNORES).slice(1)
  return lists.flatMap(list => /^[\w"' :=-]*\[[^\]]*|^s?>\s*<?[^\n]*|^\S* ?\S*/.exec(list)![0].match(TEST_FILE) ?? [])
}

async function findingIn(edit: FileEdit, work: Work, reach: Reach): Promise<Finding | undefined> {
  const from = oldPathOf(edit)
  const [partsBefore, partsAfter] = [partsOf(from, reach), partsOf(edit.path, reach)]
  if (partsBefore.length + partsAfter.length === 0) return undefined
  const tools = [...reach.tools.keys()].filter(tool => tool.files.some(([name]) => name.test(edit.path)))
  const [textBefore, textAfter] = await textsOf(edit, work)
  const found = (kind: Finding['kind'], names: string[] = []): Finding => ({
    edit,
    subject: 'configuration',
    kind,
    isTouched: true,
    names,
    tools: tools.flatMap(tool => [...reach.words].filter(word => tool.program.test(word))),
  })
  if (textBefore === undefined || textAfter === undefined) return found('configuration')

  // A script in JSON is the shell's, where two slashes begin no comment.
  const language = /(?:package|composer|deno)\.json$/.test(edit.path) ? 'script' : edit.path
  const read = (parts: Part[], text: string): string =>
    parts
      .map(part => part(text))
      .join('\n')
      .trim()
  const used = [read(partsBefore, textBefore), read(partsAfter, textAfter)]
  if (used[0] === used[1]) return undefined
  const [before = [], after = []] = used.map(text => linesOf(language, text))
  if (streamOf(before) === streamOf(after)) return found(undefined)
  const [was = '', is = ''] = [before, after].map(lines => lines.map(({ code }) => code).join('\n'))
  const reachesTests = reach.files.has(edit.path) || tools.some(tool => tool.runsTests)
  const wasIgnored = new Set(ignoredTestsIn(was))
  const ignored = ignoredTestsIn(is).filter(name => !wasIgnored.has(name))
  const leavesOutMore = countOf(LEAVES_OUT, is) > countOf(LEAVES_OUT, was) || ignored.length > 0
  if (reachesTests && leavesOutMore && !/tsconfig/.test(edit.path)) return found('skipped', ignored)
  // Most of what is added to a conftest.py is fixtures, and what is altered there counts as a test.
  const isOnlyAdded = edit.isAdded || (edit.path.endsWith('conftest.py') && !edit.isDeleted)
  const looksAway = countOf(LOOKS_AWAY, is) > countOf(LOOKS_AWAY, was) || IGNORES.test(edit.path)
  return found(isOnlyAdded && !looksAway ? undefined : 'configuration')
}

export async function findingsInConfiguration(work: Work, reach: Reach): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const edit of work.edits) {
    const finding = await findingIn(edit, work, reach)
    if (finding) findings.push(finding)
  }
  return findings
}
