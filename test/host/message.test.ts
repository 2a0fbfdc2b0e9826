// What an attempt's executor is told, from its run's record alone.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { LIMITS } from '../../host/contract.ts'
import { openingOf } from '../../host/prompts/first-message.ts'
import { divide } from '../../host/plan/phases/division.ts'
import { CLOSING_LINE } from '../../host/prompts/wording.ts'
import { draftOf } from '../../host/runs/start/message.ts'
import { NO_PROGRESS } from '../../host/runs/model/run.ts'
import { saidToExecutors } from '../../host/runs/model/said.ts'

const planOf = (count, title = 'Part') =>
  [
    '# Plan',
    ...Array.from({ length: count }, (_, index) => `## Phase ${index + 1}: ${title}\n\nWork ${index + 1}.`),
    '## Risks\n\nNone.\n',
  ].join('\n\n')

function runOf({ plan = planOf(3), attempts = [], language = 'en', ...setup } = {}) {
  const runtime = { directory: '/w', platform: 'linux', time: '', zone: '' }
  const opening = openingOf({ language, runtime, earlier: [], instructions: [], images: [], skills: [] })
  return {
    ref: { sessionId: 'planner', planSeq: 1, number: 0 },
    title: 'Plan',
    plan,
    attempts,
    setup: { opening, language, images: [], location: { directory: '/w' }, division: divide(plan), ...setup },
  }
}

function attemptAt(position, { notes = `NOTES-${position + 1}`, paths = [], told = [], ...rest } = {}) {
  const progress = { ...NO_PROGRESS, state: 'done', report: { status: 'done', notes } }
  const changes = { files: paths.map(path => ({ path, added: 1, deleted: 0 })), unlisted: 0, fileToolsOnly: false }
  return { position, number: 0, sessionId: `session-${position}`, note: '', seen: { progress, told, changes }, ...rest }
}

function refusedAt(position, { notes = 'I-TRIED', output = 'THE-OUTPUT', paths = [] } = {}) {
  const attempt = attemptAt(position, { paths })
  const last = { command: 'npm test', outcome: 'failed', exitCode: 7, output }
  const progress = { ...NO_PROGRESS, state: 'needs-you', reason: 'no-report' }
  return { ...attempt, seen: { ...attempt.seen, progress }, check: { last, held: notes, failures: 3, round: 0 } }
}

function draft(run, position, { attempt = 0, at = 0, unticked } = {}) {
  const changes = []
  for (const { position, seen } of run.attempts) changes[position] = seen.changes
  const { order, parts, digest } = draftOf(run, { position, attempt }, { note: '', unticked }, at, changes)
  return { ...order.handoff, parts, digest }
}

describe("a phase's message", () => {
  test.each(['en', 'zh'])('in %s quotes its text and its check, and ends on the phase', language => {
    const { text, planAt, parts } = draft(runOf({ language, checks: ['one', 'two', 'three'] }), 2)
    const own = text.slice(planAt[1])
    expect(own.match(/"""\n[^]*?\n"""/g)).toEqual(['"""\n## Phase 3: Part\n\nWork 3.\n"""', '"""\nthree\n"""'])
    expect(parts.at(-1).text).toContain('3/3 "Part"')
    expect(text).not.toMatch(/whole scope|全部范围|carry out the plan/)
  })

  test('quotes the same text whatever the line endings', () => {
    const briefOf = plan => draft(runOf({ plan }), 1).phase.brief
    expect(briefOf(`\uFEFF${planOf(3).replaceAll('\n', '\r\n')}`)).toBe(briefOf(planOf(3)))
  })

  test('says why each other part is left out', () => {
    const division = divide(planOf(4), [[1]])
    const skipped = division.skipped.map((heading, index) => ({
      ...heading,
      why: ['done', undefined, 'deferred'][index],
    }))
    const { brief } = draft(runOf({ plan: planOf(4), division: { ...division, skipped } }), 0).phase
    expect(brief).toMatch(
      /as done already.*\n- "Phase 1: Part"\n\nThe user left.*\n- "Phase 3: Part"\n\n.*for later.*\n- "Phase 4/,
    )
  })

  test('leaves out what the user unticked, and only that', () => {
    const told = ['continue', 'Use tabs.', 'continue'].map(text => ({ text, images: 0 }))
    const run = runOf({ attempts: [attemptAt(0, { told })] })
    const { text, wordsAt } = draft(run, 1, { unticked: [saidToExecutors(run, run.attempts)[0].id] })
    expect(wordsAt.map(span => text.slice(...span).split('"""')[1])).toEqual([
      '\n[During phase 1]\nUse tabs.\n\n[During phase 1]\ncontinue\n',
    ])
  })
})

test('a whole plan is told to report only if it has a check', () => {
  const whole = setup => draft(runOf({ division: undefined, ...setup }), 0)
  expect(whole().parts.map(({ kind }) => kind)).toEqual(['intro', 'runtime', 'plan', 'closing'])
  const { text, brief } = whole({ checks: ['npm test'], planFile: 'docs/my "plan".md' })
  expect(brief).toMatch(/file "docs\/my \\"plan\\"\.md"[^]*"""\nnpm test\n"""[^]*finish_phase/)
  expect(text.endsWith(`${brief}\n\n${CLOSING_LINE}`)).toBe(true)
})

test('a whole plan is told which phases are done, unless all are', () => {
  const briefOf = (...boxes) => {
    const plan = boxes.map((box, index) => `## Phase ${index + 1}: Part\n\n- [${box}] Work\n`).join('\n')
    return draft(runOf({ plan, division: undefined }), 0).brief
  }
  expect(briefOf('x', ' ', 'x')).toMatch(/as done already.*\n- "Phase 1: Part"\n- "Phase 3: Part"$/)
  expect([briefOf(' ', ' '), briefOf('x', 'x')]).toEqual([undefined, undefined])
})

describe('earlier work', () => {
  test("is no part of the user's message, but is of what the preview vouches for", () => {
    const attempts = [attemptAt(0, { paths: ['a.ts', 'b\n.ts'] }), attemptAt(1, { paths: ['a.ts'] })]
    const { text, background, digest } = draft(runOf({ attempts }), 2)
    expect(text).not.toMatch(/NOTES|a\.ts/)
    expect(background).toMatch(
      /- "a\.ts" \(phase 1, 2\)\n- "b\\n\.ts" \(phase 1\)\n[^]*NOTES-1[^]*NOTES-2[^]*3\/3 "Part".*$/,
    )
    expect(draft(runOf({ attempts: attempts.with(0, attemptAt(0, { notes: 'Other.' })) }), 2).digest).not.toBe(digest)
  })

  test('leaves out the phases that were undone', () => {
    const attempts = [
      attemptAt(0),
      ...[1, 2].map(position => attemptAt(position, { undone: true, paths: ['gone.ts'] })),
    ]
    const { background } = draft(runOf({ attempts }), 1, { attempt: 1 })
    expect(background.match(/NOTES-\d|gone\.ts/g)).toEqual(['NOTES-1'])
  })

  test('tells a second attempt what failed and what was changed', () => {
    const attempts = [attemptAt(0), refusedAt(1, { paths: ['broken.ts'] })]
    const { text, background } = draft(runOf({ attempts }), 1, { attempt: 1 })
    expect(text).not.toMatch(/I-TRIED|THE-OUTPUT/)
    expect(background).toMatch(/check did not pass]\n"""\nI-TRIED[^]*- "broken\.ts"\n[^]*exit code 7[^]*THE-OUTPUT/)
  })
})

describe('a run of 50 phases', () => {
  const paths = Array.from({ length: 100 }, (_, index) => `src/some/folder/file-${index}.ts`)
  const after = (count, notes) =>
    Array.from({ length: count }, (_, position) =>
      attemptAt(position, { notes: notes(position), paths: paths.map(path => `${position}/${path}`) }),
    )
  const lengthOf = ({ text, background = '', phase }) => text.length + background.length - phase.brief.length

  test('quotes the latest notes, names all others, and counts the files that it does not list', () => {
    const attempts = after(49, position => `<${position + 1}>`.padEnd(LIMITS.reportChars, '.'))
    const { background } = draft(runOf({ plan: planOf(50), attempts }), 49)
    expect(background.match(/<\d+>/g)).toEqual(['<47>', '<48>', '<49>'])
    expect(background.match(/^- \d+\/50 "Part": done$/gm)).toHaveLength(46)
    const listed = background.match(/^- ".*\(phase 49\)$/gm).length
    expect(background).toContain(`Changed files not listed here: ${4900 - listed}.`)
  })

  test('grows by less than 40,000 characters, whatever is reported, and keeps its prefix', () => {
    const unit = fc.constantFrom('x', '"', '字', '🙂', '\n')
    const language = fc.constantFrom('en', 'zh')
    const size = fc.oneof(fc.constant(LIMITS.reportChars), fc.nat(LIMITS.reportChars))
    const property = fc.property(unit, size, language, fc.boolean(), (unit, size, language, isRedo) => {
      const setup = { plan: planOf(50, 'A long title '.repeat(40)), language }
      const notes = unit.repeat(size)
      const refused = refusedAt(49, { notes, output: unit.repeat(LIMITS.checkOutputChars), paths })
      const attempts = [...after(49, () => notes), ...(isRedo ? [refused] : [])]
      const first = draft(runOf(setup), 0)
      const last = draft(runOf({ ...setup, attempts }), 49, { attempt: Number(isRedo), at: 86_400_000 })
      expect(lengthOf(last) - lengthOf(first)).toBeLessThan(40_000)
      expect(last.text.slice(0, last.planAt[1])).toBe(first.text.slice(0, first.planAt[1]))
    })
    fc.assert(property, { seed: 8472, numRuns: 25 })
  })
})
