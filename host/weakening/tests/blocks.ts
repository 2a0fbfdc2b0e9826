/** A test file as its tests, their groups and its helpers. Indentation says what belongs to what, in any language. */
import { anyOf, IN_STRING, type Line } from '../source.ts'

export interface Block {
  kind: 'file' | 'group' | 'test' | 'helper'
  name: string
  parent?: Block
  /** Its annotations, its first line and its body, without the blocks inside it. */
  lines: Line[]
  /** How many of those lines keep it from running, or from failing. */
  skips: number
  indent: number
}

export interface Outline {
  /** The file itself is the first. */
  blocks: Block[]
  imports: Line[]
  /** How many lines tell the runner to leave the other tests out. */
  focuses: number
  /** It takes over from the runner, and then runs no test of its package. */
  runsNothing: boolean
}

/** No declaration or mark needs more of a line, and a minified one would be slow to match. */
const HEAD = 300
/** How far below `test.each(` its title may be. */
const TABLE_LINES = 80

/** What marks a test stands among its first or last annotations, with any number of cases between. */
const OUTER_NOTES = 8

const MODIFIERS =
  /(?:\.(?:only|skip|todo|fixme|fails?|failing|ignore|each|for|concurrent|sequential|serial|parallel|describe|skipIf|runIf)\b)*/
const CALL = new RegExp(
  String.raw`^(?:await |void |(?:t|Deno|RSpec|QUnit)\.)*[xfFPX]?(?<word>[iI]t|test(?:Widgets)?|specify|scenario|[dD]escribe|[cC]ontext|suite|group|Run)(?<modifiers>${MODIFIERS.source})(?<rest>(?: ?[(\`]| ["'A-Z]).*)`,
)
const GROUP_WORD = /describe|context|suite|group/i
const TITLE = /(["'`])(.*?)\1/
const NAMED_TEST = anyOf(
  /^\w*test\w*! ?[({] ?(\w+)/,
  /^(?:async )?def (test\w*)/,
  /^func (?:\([^)]*\) )?((?:Test(?!Main\b)|Example|Fuzz|test)\w*)/,
  /^(?:public |final |static )*(?:function|void) (test\w*)/,
  /^(test\w*) ?\(\) ?\{/,
  /^(?:@test |Scenario(?: Outline)?:)(.*)/,
  /^(?:TEST(?:_[FP]|_CASE)?|SCENARIO)\((.*)\)/,
)
const ANNOTATION = /^(?:@(?!test )[\w.:]+|#\[|\[[A-Z][\w.]*[\](,])/
const LEADING_ANNOTATIONS = /^(?:(?:@[\w.:]+(?:\([^()]*\))?|#?\[[^\]]*\])\s*)+/
const MARKS_TEST =
  /@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b|#\[(?:\w+::)*\w*[tT]est(?:_case)?\b|[[,] ?(?:\w*Fact|\w*Theory|Test|TestCase|(?:Data)?TestMethod)\b/
const FUNCTION_NAME = /(`[^`]+`|[\p{L}\w$]+) ?(?:<[^<>]*>)?\(/u
const GROUP = /^(?:[a-z]+(?:\(crate\))? )*(?:class|mod|module|object) (\w+)/
const HELPER =
  /^(?:(?:export|async|pub|public|private|protected|static) )*(?:def|func|function|fn|fun|void) (?:\([^)]*\) )?(\w+)/
/** A hook is a part of its group, since what it skips is all of that. */
const HOOK = /^(?:set_?up|before|TestMain|init$|pytest_)|autouse ?= ?True|@Before|\[(?:SetUp|TestInitialize)/i
const CLOSER = /^(?:[)\]}{]|end\b)/
const IMPORT =
  /^(?:import\b|from \S+ import\b|use [\w\\:]+|using [\w. ]+;|package |namespace |require(?:_relative|_once)?\b|#include|(?:const|let|var) [\w\s{},:$]+= ?require\()/

const SKIPS = anyOf(
  /^(?:const |let |var )?(?:it|test|describe) ?=.*\.(?:skip|todo)\b/,
  /^(?:await |t\.)?(?:it|test|describe|context|suite|specify|Deno\.test)(?:\.\w+)*\.(?:skip|todo|fixme|fails?|failing|ignore|skipIf|runIf)\b/,
  /^(?:x|[XP])(?:[iI]t|test|specify|scenario|[dD]escribe|[cC]ontext)\b ?[("'A-Z]/,
  /\b(?:this|t|ctx|context|test|testInfo)\.(?:skip|todo|fixme)\(|^(?:skip|pending|omit)(?:$|\(| ["']| if | unless )/,
  /\bmark\.(?:skip|xfail)|\bpytest\.(?:skip|xfail|importorskip|exit)\b|^@(?:unittest\.)?(?:skip|expectedFailure)|\b[sS]kipTest\b/,
  /\b__test__ ?= ?False|^collect_ignore|\.Skip(?:f|Now)?\((?:\)|"|$)|\b[tb]\.Skip|^\/\/ ?(?:go:build|\+build) /,
  /#\[(?:ignore|should_panic|cfg_attr\(.*ignore|cfg\((?!test\)))|@(?:\w+\.)*(?:Disabled|Ignore|Enabled(?:If|On|For))/,
  /\bassume(?:True|False|That)\(|^@Test\(.*enabled ?= ?false|^\[.*\b(?:Ignore|Explicit|Skip ?=)|\bAssert\.(?:Ignore|Inconclusive|Pass|Skip)/,
  /\bmarkTest(?:Skipped|Incomplete)\b|->(?:skip|todo)\(|^@(?:module)?tag :skip|\bGTEST_SKIP\b|\bDISABLED_|\bXCTSkip/,
  /^if ?\(? ?(?:false|False|0) ?\)? ?[:{]|^if ?\(? ?(?:true|True|1) ?\)?:? return|^#if (?:0|false)\b/,
)
/** It counts on top of the mark, so that a condition which becomes a constant shows. */
const ALWAYS_SKIPS = /\bskip_?[iI]f\((?:True|true|1)\b|\b(?:skipUnless|runIf)\((?:False|false|0)\b/
/** Such a mark skips only the tests that it is then put on. */
const NAMES_MARK = /^(?!pytestmark)(\w+) ?= ?(?:pytest\.mark\.(?:skip|xfail)|unittest\.skip)/
/** Anywhere but on a test's first line, these are likely to be the product's own options. */
const SKIP_OPTION = /[,{] ?(?:skip|todo|ignore|pending): ?(?!false|0)\S|, :(?:skip|pending)\b/
const FOCUS_OPTION = /[,{] ?(?:only|focus): ?true|, :focus\b/
const FOCUSES =
  /^(?:await |t\.)?(?:it|test|describe|context|suite|specify|Deno\.test|QUnit)(?:\.\w+)*\.only\b|^(?:f(?:it|describe|context|specify)|F(?:It|Describe|Context)) ?\(?["'`]|^fdescribe [A-Z]|->only\(|\bmark\.only\b|bats:focus/
const LEAVES =
  /^(?:return(?: Ok\(\(\)\)| nil| None| 0)?|next|exit(?: 0)?|(?:os\.Exit|process\.exit|sys\.exit)\(0?\));?$/

type Declared = Pick<Block, 'kind' | 'name'>

function calledAt(lines: Line[], index: number): Declared | undefined {
  const { word, modifiers, rest } = CALL.exec(lines[index]!.code.slice(0, HEAD))?.groups ?? {}
  if (word === undefined || modifiers === undefined || rest === undefined) return undefined
  const kind = GROUP_WORD.test(word + modifiers) ? 'group' : 'test'
  if (/each|for|If/.test(modifiers)) {
    const below = lines.slice(index, index + TABLE_LINES).map(({ code }) => code.slice(0, HEAD))
    return { kind, name: /[)`]\((["'`])(.*?)\1/.exec(below.join(''))?.[2] ?? rest }
  }
  const text = (rest === '(' ? (lines[index + 1]?.code.slice(0, HEAD) ?? '') : rest).replace(/^[ (]+/, '')
  if (/^["'`]/.test(text)) return { kind, name: TITLE.exec(text)?.[2] ?? text }
  // Playwright's `test.skip(condition)` declares nothing.
  const isDeclared = kind === 'group' || (modifiers === '' && /=>|\bfunc/.test(text))
  return isDeclared ? { kind, name: text.split(/[, ]/)[0]! } : undefined
}

function declaredAt(lines: Line[], index: number, annotations: Line[]): Declared | undefined {
  const { code, bare } = lines[index]!
  if (bare.startsWith(IN_STRING)) return undefined
  const whole = code.slice(0, HEAD)
  const head = whole.startsWith('@test ') ? whole : whole.replace(LEADING_ANNOTATIONS, '')
  const outer = [...annotations.slice(0, OUTER_NOTES), ...annotations.slice(-OUTER_NOTES)]
  const notes = outer.map(line => line.bare.slice(0, HEAD)).join(' ') + whole.slice(0, whole.length - head.length)
  const group = GROUP.exec(head)?.[1]
  if (group) return { kind: 'group', name: group }
  const isMarked = MARKS_TEST.test(notes)
  const test = isMarked ? FUNCTION_NAME.exec(head)?.[1] : NAMED_TEST.exec(head)?.slice(1).find(Boolean)
  if (test && !/\bfixture\b/.test(notes)) return { kind: 'test', name: test }
  const helper = HELPER.exec(head)?.[1]
  if (helper) return HOOK.test(helper) || HOOK.test(notes) ? undefined : { kind: 'helper', name: helper }
  return calledAt(lines, index)
}

const opened = (bare: string): number => bare.split(/[([{]/).length - bare.split(/[)\]}]/).length

/** Whether the line ends its block although more of it follows. */
function leavesEarly(line: Line, next: Line | undefined): boolean {
  return LEAVES.test(line.bare) && next?.indent === line.indent && !CLOSER.test(next.bare)
}

/** Go runs the tests only if a TestMain asks for them. */
function runsNothing(lines: Line[]): boolean {
  const has = (form: RegExp): boolean => lines.some(({ bare }) => form.test(bare))
  return has(/^func TestMain\(/) && !has(/\.Run\(\)|[( ]m[,)]/)
}

/** Python collects neither a plain class of another name, nor a function that a later one replaces. */
function markUncollected(blocks: Block[]): void {
  const has = (block: Block, form: RegExp): boolean => block.lines.some(({ bare }) => form.test(bare))
  for (const siblings of Map.groupBy(blocks, ({ parent }) => parent).values()) {
    const last = new Map(siblings.map(block => [block.name, block]))
    for (const block of siblings) {
      if (block.kind === 'group' && has(block, /^class (?!Test)\w+(?:\((?:object)?\))?:$/)) block.skips++
      if (block.kind === 'test' && last.get(block.name) !== block && has(block, /^(?:async )?def /)) block.skips++
    }
  }
}

export function outlineOf(lines: Line[]): Outline {
  const file: Block = { kind: 'file', name: '', lines: [], skips: 0, indent: -1 }
  const outline: Outline = { blocks: [file], imports: [], focuses: 0, runsNothing: runsNothing(lines) }
  const annotations: Line[] = []
  const namedMarks = new Set<string>()
  let block = file
  let unclosed = { into: annotations, depth: 0 }
  for (const [index, line] of lines.entries()) {
    const bare = line.bare.slice(0, HEAD)
    if (unclosed.depth > 0) {
      unclosed.into.push(line)
      unclosed.depth += opened(line.bare)
      continue
    }
    while (block.indent > line.indent || (block.indent === line.indent && !CLOSER.test(bare))) block = block.parent!
    const isImport = block.kind !== 'test' && IMPORT.test(bare) && !/^namespace .*\{$/.test(bare)
    const declared = isImport ? undefined : declaredAt(lines, index, annotations)
    const isAnnotation = !declared && ANNOTATION.test(bare) && !/^@\w+ ?=|[;{]$/.test(bare.replace(/\(\{$/, ''))
    if (isImport || isAnnotation) {
      unclosed = { into: isImport ? outline.imports : annotations, depth: opened(line.bare) }
      if (isImport) outline.imports.push(...annotations.splice(0))
      unclosed.into.push(line)
      continue
    }
    if (declared) {
      block = { ...declared, parent: block, lines: [], skips: 0, indent: line.indent }
      outline.blocks.push(block)
    }
    for (const own of [...annotations.splice(0), line]) {
      const head = own.bare.slice(0, HEAD)
      const isHead = declared !== undefined || (block.lines.length < 3 && block.lines[0]?.bare.endsWith('('))
      block.lines.push(own)
      const mark = NAMES_MARK.exec(head)?.[1]
      if (mark) namedMarks.add(`@${mark}`)
      else if (SKIPS.test(head) || namedMarks.has(head) || (isHead && SKIP_OPTION.test(head))) block.skips++
      if (ALWAYS_SKIPS.test(head) || leavesEarly(own, lines[index + 1])) block.skips++
      if (FOCUSES.test(head) || (isHead && FOCUS_OPTION.test(head))) outline.focuses++
    }
  }
  markUncollected(outline.blocks)
  return outline
}

/** Its own skips, and those of all that encloses it. */
export function skipsOn(block: Block): number {
  let skips = 0
  for (let around: Block | undefined = block; around; around = around.parent) skips += around.skips
  return skips
}
