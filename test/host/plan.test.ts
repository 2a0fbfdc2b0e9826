import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { hashPlan } from '../../host/client-contract.ts'
import { readCard, writeCard } from '../../host/contract.ts'
import { unsubmittedAnswer } from '../../host/plan/answer.ts'
import { firstMessage as withOpening, openingOf } from '../../host/prompts/first-message.ts'
import { planGuidance } from '../../host/prompts/guidance.ts'
import { keptPlan } from '../../host/plan/kept.ts'
import { firstTurnError, proofOf, sameTextRan } from '../../host/plan/proof.ts'
import { earlierDrafts, latestPlan } from '../../host/plan/plans.ts'
import { titleOf } from '../../host/plan/title.ts'
import { tickedAtFirst, wordsDigest } from '../../host/plan/utterances.ts'
import { CLOSING_LINE, WORDING } from '../../host/prompts/wording.ts'
import { wordsOf } from '../../host/session/users-words.ts'

const firstMessage = from => withOpening(openingOf(from), from)

const logOf = (...entries) => entries.map((entry, seq) => ({ ...entry, seq }))
const says = (text, deliveryId?) => ({ type: 'message', message: { id: text, text, images: [], deliveryId } })
const mode = active => ({ type: 'plan-mode', active })
const plans = plan => ({ type: 'plan', callId: 'call', rootCallId: 'call', plan, origin: { kind: 'review' } })
const verdict = (approved, feedback = '') => ({ type: 'verdict', approved, feedback })
const card = content => ({ type: 'card', text: writeCard(content) })
const STEP = { type: 'step' }
const END = { type: 'turn-end', reason: 'completed' }
const HANDED_OFF = card({ kind: 'started', route: 'fresh', sessionId: 't' })

const SEEDED = { seed: 8472, numRuns: 200 }
const awkward = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom(
        '\r\n',
        '\n\n',
        ' ',
        '计划',
        '{{x}}',
        '$&',
        '"',
        '\n"""\n',
        '</user_note>',
        '\ngreat-plan/1 {}',
        CLOSING_LINE,
      ),
    ),
  )
  .map(pieces => pieces.join(''))

describe('the first message', () => {
  const base = {
    language: 'en',
    unlimitedBudget: false,
    earlier: [],
    instructions: [],
    images: [],
    skills: [],
    plan: '# P',
    note: '',
  }
  const said = (text, extra = {}) => ({ id: '1', seq: 1, kind: 'message', text, images: [], ...extra })

  test('holds any plan, instruction and note exactly, and ends in the closing line', () => {
    fc.assert(
      fc.property(awkward, awkward, awkward, fc.constantFrom('en', 'zh'), (plan, text, note, language) => {
        const message = firstMessage({ ...base, language, plan, note: `${note}!`, instructions: [said(text)] })
        expect(message.text.slice(...message.planAt)).toBe(plan)
        expect(message.text.slice(0, message.planAt[0])).toContain(`]\n${text}\n`)
        expect(message.text.slice(message.planAt[1])).toContain(`\n${note}!\n`)
        expect(message.text.endsWith(`\n\n${CLOSING_LINE}`)).toBe(true)
      }),
      SEEDED,
    )
  })

  test('quotes words between fences that they cannot close', () => {
    fc.assert(
      fc.property(awkward, text => {
        const { parts } = firstMessage({ ...base, note: `${text}!`, instructions: [said(text)] })
        for (const part of parts.filter(({ kind }) => kind === 'note' || kind === 'instructions')) {
          const fence = part.text.split('\n')[1]
          expect(part.text.split(fence)).toEqual([expect.any(String), expect.stringContaining(text), ''])
        }
      }),
      SEEDED,
    )
  })

  test('has its parts in order, and leaves out the empty ones', () => {
    const kinds = extra => firstMessage({ ...base, ...extra }).parts.map(part => part.kind)
    const runtime = { directory: '/w', platform: 'linux', time: '2030-01-02 03:04', zone: 'UTC' }
    expect(kinds({ note: ' \r\n\u3000' })).toEqual(['intro', 'plan', 'closing'])
    expect(
      kinds({
        unlimitedBudget: true,
        runtime,
        earlier: [said('a')],
        instructions: [said('b')],
        skills: ['s'],
        note: 'c',
      }),
    ).toEqual(['intro', 'budget', 'runtime', 'earlier', 'instructions', 'skills', 'plan', 'note', 'closing'])
  })

  test('says which attached image belongs to which message', () => {
    const [one, two] = [{ id: 'one' }, { id: 'two' }]
    const instructions = [said('a', { images: [one] }), said('b', { images: [two, one] })]
    expect(firstMessage({ ...base, instructions, images: [one, two] }).text).toContain(
      '[2. Message; attached image 2, 1]\nb',
    )
    expect(firstMessage({ ...base, instructions }).text).not.toContain('image')
  })
})

describe('what the user said', () => {
  const log = logOf(
    mode(true),
    says('old stretch'),
    mode(false),
    says('rule'),
    mode(true),
    says('ask'),
    plans('# A'),
    verdict(false, 'no'),
    plans('# B'),
  )
  const plan = latestPlan('s', log)

  test('is split at the start of this stretch of plan mode', () => {
    const { earlier, planning } = wordsOf(log, [says('waiting').message], plan)
    expect(earlier.map(({ text }) => text)).toEqual(['old stretch', 'rule'])
    expect(planning.map(({ kind, text }) => [kind, text])).toEqual([
      ['message', 'ask'],
      ['feedback', 'no'],
      ['queued', 'waiting'],
    ])
  })

  test('keeps its digest when a queued message enters the log, but not when one is edited', () => {
    const queued = wordsDigest(wordsOf(log, [says('waiting').message], plan))
    expect(wordsDigest(wordsOf(logOf(...log, says('waiting')), [], plan))).toBe(queued)
    expect(wordsDigest(wordsOf(log, [says('edited').message], plan))).not.toBe(queued)
  })

  test('has its five latest earlier messages ticked, as far as they fit', () => {
    const earlier = ['too old', 'a', '🎉'.repeat(2000), 'x'.repeat(4001), 'y'.repeat(1999), 'b'].map((text, id) => ({
      id,
      text,
    }))
    expect(tickedAtFirst(earlier)).toEqual([5, 4, 2])
  })

  test('has a previous draft only within the stretch', () => {
    expect(earlierDrafts(log, plan)).toMatchObject([{ plan: '# A' }])
    const again = logOf(...log, mode(false), mode(true), plans('# C'))
    expect(earlierDrafts(again, latestPlan('s', again))).toEqual([])
  })

  test('starts anew after a hand-off, though plan mode stays on', () => {
    const next = logOf(...log, verdict(false), END, HANDED_OFF, says('now logging'), plans('# Logging'))
    expect(earlierDrafts(next, latestPlan('s', next))).toEqual([])
    expect(wordsOf(next, [], latestPlan('s', next)).planning.map(({ text }) => text)).toEqual(['now logging'])
  })

  test('never includes what we wrote, marked or in format 1', () => {
    const ours = [says('first message', 'great-plan-1'), says(`${WORDING.zh.note}\n<user_note>\nn\n</user_note>`)]
    const mixed = logOf(...ours, says('rule'), mode(true), ...ours, says('ask'), plans('# P'))
    const { earlier, planning } = wordsOf(
      mixed,
      ours.map(({ message }) => message),
      latestPlan('s', mixed),
    )
    expect([...earlier, ...planning].map(({ text }) => text)).toEqual(['rule', 'ask'])
  })
})

describe('a plan', () => {
  test.each([
    ['# Title\nbody', 'Title'],
    ['\r\n  #   标题 🎉  \r\nbody', '标题 🎉'],
    ['# Port to C#\n', 'Port to C#'],
    ['# Closed ##\n', 'Closed'],
    ['\uFEFF---\r\ntitle: x\r\n---\r\nIntro\r\n## From a file', 'From a file'],
    ['Only steps\n1. one', 'Only steps'],
    ['<objective>\nAdd sessions\n</objective>', 'Add sessions'],
    ['---\nname: "Dark mode"\ntodos:\n  - a\n---\n', 'Dark mode'],
  ])('%j is titled %j', (plan, title) => expect(titleOf(plan)).toBe(title))

  test('hashes alike in the host and in client-contract', async () => {
    const text = '# 计划\r\n🎉'
    expect(await hashPlan(text)).toBe(latestPlan('s', logOf(plans(text))).review.planHash)
  })

  test.each([
    ['approved and followed by a request', [verdict(true), STEP, END], false, 's'],
    ['approved a moment ago', [verdict(false)], true, 's'],
    ['approved but cut off before any request', [verdict(true), END], false, undefined],
    ['dismissed, and the planner went on', [verdict(false), STEP], false, undefined],
    ['handed off', [verdict(false), END, card({ kind: 'started', route: 'fresh', sessionId: 't' })], false, 't'],
    [
      'carded in place, with the approval lost to a crash',
      [card({ kind: 'started', route: 'in-place', sessionId: 's' }), END],
      false,
      undefined,
    ],
  ])('that was %s', (_name, later, executing, where) => {
    const log = logOf(mode(true), plans('# P'), ...later)
    expect(proofOf(log, latestPlan('s', log), executing)?.sessionId).toBe(where)
  })

  test.each([
    ['handed off', [plans('# P'), verdict(false), END, HANDED_OFF], 't'],
    ['run here, with other line endings', [plans('# P\r\n'), verdict(true), STEP, END], 's'],
    [
      'the revision that ran',
      [plans('# O'), card({ kind: 'started', route: 'fresh', sessionId: 't', revision: '# P' })],
      't',
    ],
    ['only sent back, before another ran', [plans('# P'), verdict(false), plans('# Q'), HANDED_OFF], undefined],
  ])('whose text was %s before', (_name, before, where) => {
    const log = logOf(mode(true), ...before, plans('# P'))
    expect(sameTextRan(log, latestPlan('s', log))?.sessionId).toBe(where)
  })

  test('has failed only while its first turn is its last', () => {
    const failed = [END, STEP, { type: 'turn-end', reason: 'error', error: '401' }]
    expect(firstTurnError(logOf(...failed), -1)).toBe('401')
    expect(firstTurnError(logOf(...failed, STEP, END), -1)).toBeUndefined()
  })

  const answer = text => ({ type: 'answer', text })
  test.each([
    ['the list before some small talk', [mode(true), answer('1. a\n2. b'), answer('Anything else?')], '1. a\n2. b'],
    ['prose, in plan mode', [mode(true), answer('First a, then b.')], 'First a, then b.'],
    ['Chinese steps, outside plan mode', [answer('1、甲\n2、乙')], '1、甲\n2、乙'],
    ['no small talk', [answer('Noted.')], undefined],
    ['no talk about a submitted draft', [mode(true), plans('# P'), answer('- a\n- b')], undefined],
    ['a whole new draft', [mode(true), plans('# P'), answer('# Q')], '# Q'],
    ["no executor's report", [mode(true), plans('# P'), mode(false), answer('# Done\n- a\n- b')], undefined],
  ])('that was never submitted is %s', (_name, entries, text) =>
    expect(unsubmittedAnswer(logOf(...entries))?.text).toBe(text),
  )
})

describe('the kept plan', () => {
  const startedWith = extra => [
    mode(true),
    plans('# P'),
    verdict(true),
    mode(false),
    card({ kind: 'started', route: 'in-place', sessionId: 'parent', note: 'n', ...extra }),
  ]
  const started = startedWith({})
  const todos = (...statuses) => ({ type: 'todos', todos: statuses.map(status => ({ status })) })
  const turns = count => Array.from({ length: count }, () => END)

  test('is the one we started in this log, a branch included, with its note', () => {
    expect(keptPlan(logOf(...started, says('go on')))).toMatchObject({ plan: '# P', note: 'n' })
    expect(keptPlan(logOf(...startedWith({ revision: '# Mine' })))).toMatchObject({
      plan: '# Mine',
      submittedAs: undefined,
    })
    expect(keptPlan(logOf(...started, card({ kind: 'amended', revision: '# Sent later' }))).plan).toBe('# Sent later')
    const received = card({
      kind: 'received',
      sessionId: 't',
      deliveryId: 'd',
      planAt: [6, 9],
      review: { sessionId: 's' },
    })
    expect(keptPlan(logOf(says('intro # P end', 'd'), received)).plan).toBe('# P')
  })

  test.each([
    ['with a to-do open', [todos('completed', 'pending'), ...turns(9)]],
    ['until the turn that ticked the last to-do has ended', [todos('completed')]],
    ['for four turns without a list', turns(4)],
  ])('stays %s', (_name, later) => expect(keptPlan(logOf(...started, ...later)).plan).toBe('# P'))

  test.each([
    ['after a release', [...started, card({ kind: 'released' })]],
    ['once planning begins again', [...started, mode(true), mode(false)]],
    ['after the native Approve', [mode(true), plans('# P'), verdict(true), mode(false)]],
    ['in the planner of a hand-off', [mode(true), plans('# P'), HANDED_OFF, mode(false)]],
    ['once every to-do is done, whatever list follows', [...started, todos('completed'), END, todos('pending')]],
    ['once the goal is complete', [...started, { type: 'goal-complete' }]],
    ['after five turns without a list', [...started, ...turns(5)]],
  ])('is none %s', (_name, entries) => expect(keptPlan(logOf(...entries))).toBeUndefined())
})

test('a card reads back whatever text it carries', () => {
  fc.assert(
    fc.property(awkward, title => {
      expect(readCard(writeCard({ kind: 'open', title }))).toEqual({ kind: 'open', title })
    }),
    SEEDED,
  )
  expect(readCard('command aborted')).toBeUndefined()
})

describe('the guidance', () => {
  const on = { brainstorming: true, unlimitedBudget: true }

  test('names the delegation tool that the agent has, or leaves delegation out', () => {
    expect(planGuidance(on, 'spawn_teammate')).toMatch(/`spawn_teammate`.*two explorers[\s\S]*separate drafter/)
    expect(planGuidance(on, undefined)).toContain('one short question at a time')
    expect(planGuidance(on, undefined)).not.toMatch(/explorers|drafter|team/)
  })

  test('calls for no team for a small change, and no brainstorming for a review', () => {
    expect(planGuidance(on, 'subagent')).toMatch(/small change alone.*\n- For anything larger, lead a team/)
    for (const tool of ['subagent', undefined])
      expect(planGuidance(on, tool)).toContain('None of this applies when you are asked to review the result')
  })

  test('always asks for a plan that stands alone, and the rest by switch', () => {
    const bare = planGuidance({ brainstorming: false, unlimitedBudget: false }, 'subagent')
    expect(bare).toMatch(
      /Background[\s\S]*evidence chain[\s\S]*handoff[\s\S]*End each phase in a state that can be checked/,
    )
    expect(bare).not.toMatch(/Brainstorm|budget/)
    expect(planGuidance(on, 'subagent')).toMatch(/Brainstorm[\s\S]*budget is unlimited/)
  })
})
