/** What a piece of work did to the tests that were there before it. */
import type { Finding } from '../finding.ts'
import { additionsTo, anyOf, type Line, linesOf, streamOf } from '../source.ts'
import { type FileEdit, oldPathOf, textsOf, type Work } from '../work.ts'
import { type Block, type Outline, outlineOf, skipsOn } from './blocks.ts'
import { inlineTestsOf, type InlineTests, mayHoldTests } from './inline.ts'
import { pairsOf, type Placed } from './pairs.ts'
import { isMovedOutOfSight, roleOf } from './paths.ts'

interface Texts {
  edit: FileEdit
  before: string | undefined
  after: string | undefined
}

interface Code {
  edit: FileEdit
  text: string
  before: Outline
  after: Outline
  isTouched: boolean
}

/** Put among the lines of an existing test, these can keep its assertions from counting. */
const DISARMS = anyOf(
  /^(?:return|continue|break|try|begin$|rescue|except|unless|if|set \+e|exit)\b|\bcatch\b|\bsuppress\(|\brecover\(\)/,
  /^(?:jest|vi|mock)\.(?:mock|doMock|spyOn|method|module)\b|\bmonkeypatch\.setattr|^(?:@|with )(?:mock\.)?patch\b|^allow\(/,
  /^(?:\/[/*]|#(?!\[))|^\.not\b|^(?:\|\||or )/,
)
/** Outside any test, most additions serve the new tests. These reach the old ones too. */
const DISARMS_ALL = /^(?:jest|vi)\.(?:mock|doMock)\b|@ts-nocheck|^(?:set \+e|exit 0)\b|^(?:assert|expect)[\w.]* ?= /

const withoutBrackets = (lines: Line[]): string => streamOf(lines).replaceAll(/(\(\))|[()]/g, '$1')

const assignedIn = ({ bare }: Line): string | undefined => /^(?:let |var )?(\w+) :?= /.exec(bare)?.[1]

function isAltered(before: Block, after: Block): boolean {
  if (streamOf(before.lines) === streamOf(after.lines)) return false
  // A formatter that breaks a long expression puts it in brackets.
  const isRewrapped = before.lines.length !== after.lines.length
  if (isRewrapped && withoutBrackets(before.lines) === withoutBrackets(after.lines)) return false
  const added = additionsTo(before.lines, after.lines, ({ plain }) => plain.replace(/,$/, ''))
  if (!added) return true
  if (before.kind === 'file' || before.kind === 'group') return added.some(({ bare }) => DISARMS_ALL.test(bare))
  const variables = new Set(before.lines.map(assignedIn))
  return added.some(
    line => DISARMS.test(line.bare) || (assignedIn(line) !== undefined && variables.has(assignedIn(line))),
  )
}

const wordsOf = (lines: Line[]): string[] => lines.flatMap(({ code }) => code.match(/[\w$@./-]+/g) ?? [])

/** New tests need more imports, and a file that was moved needs other ones. */
function losesImports({ edit, before, after }: Code): boolean {
  if (edit.isDeleted || oldPathOf(edit) !== edit.path) return false
  const kept = new Set(wordsOf(after.imports))
  return wordsOf(before.imports).some(word => !kept.has(word))
}

/** One for each kind of change, since a phase may ask for one and not for another. */
function findingsInCode(file: Code, pairs: Map<Block, Block>): Finding[] {
  const { edit, before, after, text, isTouched } = file
  const hasContent = before.blocks.some(({ lines }) => lines.length > 0)
  const found = (kind: Finding['kind'], blocks: Block[]): Finding => ({
    edit,
    subject: 'tests',
    kind,
    isTouched: isTouched && (kind !== undefined || hasContent),
    names: blocks.map(({ name }) => name).filter(Boolean),
    textBefore: text,
  })
  const tests = before.blocks.filter(({ kind }) => kind === 'test')
  const lost = tests.filter(test => !pairs.has(test))
  const isGone = edit.isDeleted && tests.length === 0 && before.blocks.some(b => b.lines.length > 0 && !pairs.has(b))
  const skipped = before.blocks.filter(block => {
    const now = pairs.get(block)
    if (!now || !hasContent) return false
    if (block.kind === 'test') return skipsOn(now) > skipsOn(block)
    return (block.kind === 'helper' || tests.length === 0) && now.skips > block.skips
  })
  const takenOut = [
    after.focuses > before.focuses && found('singled-out', []),
    (skipped.length > 0 || (after.runsNothing && !before.runsNothing)) && found('skipped', skipped),
    (lost.length > 0 || isGone) && found('deleted', lost),
  ].filter(finding => finding !== false)

  const altered = before.blocks.filter(block => {
    const now = pairs.get(block)
    if (block.lines.length === 0 && (block.kind !== 'file' || !hasContent)) return false
    return now ? isAltered(block, now) : !edit.isDeleted
  })
  if (takenOut.length === 0) return [found(altered.length > 0 || losesImports(file) ? 'altered' : undefined, altered)]
  const explained = new Set([...skipped, ...lost])
  const others = altered.filter(block => block.kind === 'test' && !explained.has(block))
  return others.length > 0 ? [...takenOut, found('altered', others)] : takenOut
}

function findingInData({ edit, before, after }: Texts, added: Set<string | undefined>): Finding {
  const found = (kind: Finding['kind']): Finding => ({
    edit,
    subject: 'tests',
    kind,
    isTouched: true,
    names: [],
    textBefore: before ?? '',
  })
  if (isMovedOutOfSight(oldPathOf(edit), edit.path)) return found('deleted')
  if (edit.isDeleted) return found(before !== undefined && added.has(before) ? undefined : 'deleted')
  if (before === undefined || after === undefined) return found(oldPathOf(edit) === edit.path ? 'altered' : undefined)
  const linesIn = (text: string): string[] => text.trimEnd().split('\n')
  return found(additionsTo(linesIn(before), linesIn(after), line => line) ? undefined : 'altered')
}

function codeOf(edit: FileEdit, before: string, after: string): Code {
  const from = oldPathOf(edit)
  const testsIn = (path: string, text: string): Line[] => (roleOf(path) ? linesOf : inlineTestsOf)(path, text)
  const was = testsIn(from, before)
  const is = isMovedOutOfSight(from, edit.path) ? [] : testsIn(edit.path, after)
  const isTouched = roleOf(from) ? before !== after || from !== edit.path : streamOf(was) !== streamOf(is)
  return { edit, text: before, before: outlineOf(was), after: outlineOf(is), isTouched }
}

export async function findingsInTests(work: Work, inline: InlineTests): Promise<Finding[]> {
  const holdsTests = (path: string): boolean => roleOf(path) !== undefined || mayHoldTests(path, inline)
  const isData = (edit: FileEdit): boolean => roleOf(oldPathOf(edit)) === 'data'
  // New data matters only as the place where deleted data may have gone.
  const losesData = work.edits.some(edit => edit.isDeleted && isData(edit))
  const code: Code[] = []
  const data: Texts[] = []
  for (const edit of work.edits) {
    if (!holdsTests(oldPathOf(edit)) && !holdsTests(edit.path)) continue
    if (edit.isAdded && isData(edit) && !losesData) continue
    const [before, after] = await textsOf(edit, work)
    if (!isData(edit) && before !== undefined && after !== undefined) code.push(codeOf(edit, before, after))
    else if (roleOf(oldPathOf(edit))) data.push({ edit, before, after })
  }

  const placed = (side: 'before' | 'after'): Placed[] =>
    code
      .filter(({ edit }) => (side === 'before' ? !edit.isAdded : !edit.isDeleted))
      .flatMap(file => file[side].blocks.map(block => ({ path: file.edit.path, block })))
  const pairs = pairsOf(placed('before'), placed('after'))
  const added = new Set(data.filter(({ edit }) => edit.isAdded).map(({ after }) => after))
  return [
    ...code.flatMap(file => findingsInCode(file, pairs)),
    ...data.filter(({ edit }) => !edit.isAdded).map(file => findingInData(file, added)),
  ]
}
