import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { hashPlan } from '../../host/client-contract.ts'
import { readCard, writeCard } from '../../host/contract.ts'
import { firstMessage } from '../../host/plan/first-message.ts'
import { planGuidance } from '../../host/plan/guidance.ts'
import { keptPlan } from '../../host/plan/kept.ts'
import { latestPlan, previousDraft, provenRun, titleOf } from '../../host/plan/review.ts'
import { tickedAtFirst, wordsDigest, wordsOf } from '../../host/plan/utterances.ts'
import { CLOSING_LINE } from '../../host/plan/wording.ts'

const logOf = (...entries) => entries.map((entry, seq) => ({ ...entry, seq }))
const says = (text, deliveryId?) => ({ type: 'message', message: { id: text, text, images: [], deliveryId } })
const mode = active => ({ type: 'plan-mode', active })
const plans = plan => ({ type: 'plan', callId: 'call', rootCallId: 'call', plan })
const verdict = (approved, feedback = '') => ({ type: 'verdict', approved, feedback })
const card = content => ({ type: 'card', text: writeCard(content) })
const STEP = { type: 'step' }
const END = { type: 'turn-end' }

const SEEDED = { seed: 8472, numRuns: 200 }
const awkward = fc.array(fc.oneof(
  fc.string({ unit: 'grapheme' }),
  fc.constantFrom('\r\n', '\n\n', ' ', '计划', '{{x}}', '$&', '\ngreat-plan/1 {}', CLOSING_LINE),
)).map(pieces => pieces.join(''))

describe('the first message', () => {
  const base = { language: 'en', unlimitedBudget: false, earlier: [], instructions: [], images: [], plan: '# P', note: '' }
  const said = (text, extra = {}) => ({ id: '1', seq: 1, kind: 'message', text, images: [], ...extra })

  test('holds any plan, instruction and note exactly, and ends in the closing line', () => {
    fc.assert(fc.property(awkward, awkward, awkward, fc.constantFrom('en', 'zh'), (plan, text, note, language) => {
      const message = firstMessage({ ...base, language, plan, note: `${note}!`, instructions: [said(text)] })
      expect(message.text.slice(...message.planAt)).toBe(plan)
      expect(message.text.slice(0, message.planAt[0])).toContain(`]\n${text}\n`)
      expect(message.text.slice(message.planAt[1])).toContain(`\n${note}!\n`)
      expect(message.text.endsWith(`\n\n${CLOSING_LINE}`)).toBe(true)
    }), SEEDED)
  })

  test('has its parts in order, and leaves out the empty ones', () => {
    const kinds = extra => firstMessage({ ...base, ...extra }).parts.map(part => part.kind)
    const runtime = { directory: '/w', platform: 'linux', time: '2030-01-02 03:04', zone: 'UTC' }
    expect(kinds({ note: ' \r\n\u3000' })).toEqual(['intro', 'plan', 'closing'])
    expect(kinds({ unlimitedBudget: true, runtime, earlier: [said('a')], instructions: [said('b')], note: 'c' }))
      .toEqual(['intro', 'budget', 'runtime', 'earlier', 'instructions', 'plan', 'note', 'closing'])
  })

  test('says which attached image belongs to which message', () => {
    const [one, two] = [{ id: 'one' }, { id: 'two' }]
    const instructions = [said('a', { images: [one] }), said('b', { images: [two, one] })]
    expect(firstMessage({ ...base, instructions, images: [one, two] }).text).toContain('[2. Message; attached image 2, 1]\nb')
    expect(firstMessage({ ...base, instructions }).text).not.toContain('image')
  })
})

describe('what the user said', () => {
  const log = logOf(mode(true), says('old stretch'), mode(false), says('rule'), mode(true), says('ask'), plans('# A'), verdict(false, 'no'), plans('# B'))
  const plan = latestPlan('s', log)

  test('is split at the start of this stretch of plan mode', () => {
    const { earlier, planning } = wordsOf(log, [says('waiting').message], plan)
    expect(earlier.map(({ text }) => text)).toEqual(['old stretch', 'rule'])
    expect(planning.map(({ kind, text }) => [kind, text])).toEqual([['message', 'ask'], ['feedback', 'no'], ['queued', 'waiting']])
  })

  test('keeps its digest when a queued message enters the log, but not when one is edited', () => {
    const queued = wordsDigest(wordsOf(log, [says('waiting').message], plan))
    expect(wordsDigest(wordsOf(logOf(...log, says('waiting')), [], plan))).toBe(queued)
    expect(wordsDigest(wordsOf(log, [says('edited').message], plan))).not.toBe(queued)
  })

  test('has its five latest earlier messages ticked, as far as they fit', () => {
    const earlier = ['too old', 'a', '🎉'.repeat(2000), 'x'.repeat(4001), 'y'.repeat(1999), 'b'].map((text, id) => ({ id, text }))
    expect(tickedAtFirst(earlier)).toEqual([5, 4, 2])
  })

  test('has a previous draft only within the stretch', () => {
    expect(previousDraft(log, plan)).toBe('# A')
    const again = logOf(...log, mode(false), mode(true), plans('# C'))
    expect(previousDraft(again, latestPlan('s', again))).toBeNull()
  })
})

describe('a plan', () => {
  test.each([
    ['# Title\nbody', 'Title'],
    ['\r\n  #   标题 🎉  \r\nbody', '标题 🎉'],
    ['# Port to C#\n', 'Port to C#'],
    ['# Closed ##\n', 'Closed'],
  ])('%j is titled %j', (plan, title) => expect(titleOf(plan)).toBe(title))

  test('hashes alike in the host and in client-contract', async () => {
    const text = '# 计划\r\n🎉'
    expect(await hashPlan(text)).toBe(latestPlan('s', logOf(plans(text))).review.planHash)
  })

  test.each([
    ['approved and followed by a request', [verdict(true), STEP, END], false, 's'],
    ['approved a moment ago', [verdict(true)], true, 's'],
    ['approved but cut off before any request', [verdict(true), END], false, undefined],
    ['dismissed, and the planner went on', [verdict(false), STEP], true, undefined],
    ['handed off', [verdict(false), END, card({ kind: 'started', route: 'fresh', sessionId: 't' })], false, 't'],
    ['carded in place, with the approval lost to a crash', [card({ kind: 'started', route: 'in-place', sessionId: 's' }), END], false, undefined],
  ])('that was %s', (_name, later, running, where) => {
    const log = logOf(mode(true), plans('# P'), ...later)
    expect(provenRun(log, latestPlan('s', log), running)?.sessionId).toBe(where)
  })
})

describe('the kept plan', () => {
  const started = [mode(true), plans('# P'), card({ kind: 'started', sessionId: 's', note: 'n' }), verdict(true), mode(false)]

  test('is the one we started here, with its note', () => {
    expect(keptPlan('s', logOf(...started, says('go on')))).toMatchObject({ plan: { plan: '# P' }, note: 'n' })
    const received = card({ kind: 'received', sessionId: 't', deliveryId: 'd', planAt: [6, 9], review: { sessionId: 's' } })
    expect(keptPlan('t', logOf(says('intro # P end', 'd'), received)).plan).toEqual({ plan: '# P' })
  })

  test.each([
    ['after a release', 's', [...started, card({ kind: 'released' })]],
    ['once planning begins again', 's', [...started, mode(true), mode(false)]],
    ['after the native Approve', 's', [mode(true), plans('# P'), verdict(true), mode(false)]],
    ['in a fork or a subagent', 'fork', started],
  ])('is none %s', (_name, sessionId, entries) => expect(keptPlan(sessionId, logOf(...entries))).toBeUndefined())
})

test('a card reads back whatever text it carries', () => {
  fc.assert(fc.property(awkward, (title) => {
    expect(readCard(writeCard({ kind: 'open', title }))).toEqual({ kind: 'open', title })
  }), SEEDED)
  expect(readCard('command aborted')).toBeUndefined()
})

describe('the guidance', () => {
  const on = { brainstorming: true, unlimitedBudget: true }

  test('names the delegation tool that the agent has, or leaves delegation out', () => {
    expect(planGuidance(on, 'spawn_teammate')).toMatch(/`spawn_teammate`.*two explorers[\s\S]*separate drafter/)
    expect(planGuidance(on, undefined)).toContain('one short question at a time')
    expect(planGuidance(on, undefined)).not.toMatch(/explorers|drafter|team/)
  })

  test('always asks for a plan that stands alone, and the rest by switch', () => {
    const bare = planGuidance({ brainstorming: false, unlimitedBudget: false }, 'subagent')
    expect(bare).toMatch(/Background[\s\S]*evidence chain[\s\S]*handoff/)
    expect(bare).not.toMatch(/Brainstorm|budget/)
    expect(planGuidance(on, 'subagent')).toMatch(/Brainstorm[\s\S]*budget is unlimited/)
  })
})
