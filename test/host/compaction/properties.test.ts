import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { restoreWhole, startHost, text } from './host.ts'

const words = fc
  .tuple(fc.constantFrom('line\r\n', '计划', '😀', 'a"\\', '{{x}} '), fc.constantFrom(0, 1, 40, 400, 5000))
  .map(([unit, count]) => unit.repeat(count))
const call = fc.record({
  name: fc.constantFrom(
    'read',
    'read',
    'bash',
    'edit',
    'write',
    'skill',
    'ask_user_question',
    'exit_plan_mode',
    'restore_context',
  ),
  args: fc.oneof(
    fc.record({ file_path: fc.constantFrom('a', 'b') }),
    fc.record({ command: words }),
    fc.constant('{broken'),
  ),
  output: fc.oneof(
    { weight: 12, arbitrary: words },
    { weight: 1, arbitrary: fc.constant(undefined) },
    { weight: 1, arbitrary: words.map(value => [...text(value), { type: 'image', attachment: { id: 'i' } }]) },
  ),
  isError: fc.constantFrom(false, false, true),
})
const entry = fc.oneof(
  { weight: 8, arbitrary: fc.record({ prose: words, calls: fc.array(call, { maxLength: 3 }) }) },
  { weight: 1, arbitrary: fc.record({ user: words }) },
  { weight: 1, arbitrary: fc.record({ injected: words }) },
)
const entries = fc.array(entry, { minLength: 4, maxLength: 24, size: 'max' })
const steps = fc
  .record({
    order: fc.shuffledSubarray(['trim', 'bulky', 'duplicates', 'fold'], { minLength: 1 }),
    trim: fc.record({ includeRecallId: fc.boolean(), thresholdChars: fc.constantFrom(1000, 8192) }),
    bulky: fc.record({ minChars: fc.constantFrom(100, 1000), keepRecent: fc.nat(4) }),
    duplicates: fc.record({ errorTurns: fc.integer({ min: 1, max: 3 }), supersededReads: fc.boolean() }),
    fold: fc.record({ keepRecent: fc.nat(6) }),
  })
  .map(options => Object.fromEntries(options.order.map(id => [id, options[id]])))

function play(session, history) {
  for (const item of history) {
    if ('user' in item) session.user(item.user)
    else if ('injected' in item) session.inject(item.injected, 'great-plan')
    else session.reply(item.prose, ...item.calls)
  }
}

const unanswered = context => {
  const answered = new Set(context.map(message => message.callId))
  return context.flatMap(message => message.calls).filter(({ id }) => !answered.has(id))
}

async function checkInvariants(host, before) {
  const after = host.session.context()
  const visible = new Set(after.map(message => message.seq))
  const calls = new Map<string, any>(before.flatMap(message => message.calls).map(block => [block.id, block]))
  const isUsers = block => ['ask_user_question', 'exit_plan_mode'].includes(block?.name)

  // Calls and results stay paired, and a call is never edited.
  expect(unanswered(after)).toEqual(unanswered(before))
  const remaining = after.flatMap(message => message.calls)
  for (const block of remaining) expect(block).toEqual(calls.get(block.id))
  for (const { callId } of after) expect(!callId || remaining.some(({ id }) => id === callId)).toBe(true)

  const images = context => context.flatMap(message => message.content).filter(block => block.type === 'image').length
  expect(images(after)).toBe(images(before))

  // What the model has not read yet is never hidden whole.
  const unread = before
    .slice(before.findLastIndex(({ type }) => type === 'assistant/message'))
    .filter(message => message.callId)
  for (const { callId, text: output } of unread)
    expect(after.find(message => message.callId === callId).text).toContain(output.slice(0, 4000))

  const everything = host.session.text()
  for (const message of before.filter(({ seq }) => !visible.has(seq))) {
    expect(['assistant/message', 'tool/result']).toContain(message.type)
    expect(message.text.startsWith('[compacted')).toBe(false)
    expect([...message.calls, calls.get(message.callId)].some(isUsers)).toBe(false)
    if (message.type === 'assistant/message') {
      expect(everything.includes(message.text)).toBe(true)
      expect(everything).toMatch(`[c${message.seq}: `)
      const group = await restoreWhole(host, `c${message.seq}`)
      for (const block of message.calls) expect(group.includes(block.arguments)).toBe(true)
    } else if (host.session.log[message.seq].surfaceOp === 'append') {
      expect((await restoreWhole(host, `r${message.seq}`)) === message.text).toBe(true)
    }
  }
  expect(after.every(message => message.text.isWellFormed())).toBe(true)
}

describe('random histories', () => {
  it('keep every invariant under automatic compaction, in any order, as they grow', async () => {
    let wrote = 0
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(entries, steps), { minLength: 1, maxLength: 2 }), async rounds => {
        const host = await startHost()
        const { session } = host
        session.user('Start')
        for (const [history, enabled] of rounds) {
          play(session, history)
          await host.configure(enabled)
          const [before, tokens, length] = [session.context(), session.tokens(), session.seq]
          const { value: preview } = await host.ask('savings', {
            items: 0,
            sessionId: 'live',
            settings: await host.form(enabled),
          })
          expect(session.seq).toBe(length)
          expect(preview.steps.map(step => step.problem).filter(Boolean)).toEqual([])

          await host.automatic()
          expect([preview.before, preview.after]).toEqual([tokens, session.tokens()])
          expect(preview.steps.reduce((sum, step) => sum + step.saved, 0)).toBe(tokens - session.tokens())
          expect(session.tokens() < tokens).toBe(session.seq > length)
          await checkInvariants(host, before)

          const settled = session.seq
          await host.automatic()
          expect(session.seq).toBe(settled)
          if (settled > length) wrote++
        }
        expect(host.warnings).toEqual([])
      }),
      { seed: 8472, numRuns: 120 },
    )
    expect(wrote).toBeGreaterThan(60)
  })

  it('keep every invariant under Instant, which stops at the plan and matches its estimate', async () => {
    let wrote = 0
    await fc.assert(
      fc.asyncProperty(entries, entries, steps, async (history, later, enabled) => {
        const host = await startHost()
        const { session } = host
        await host.configure(enabled)
        session.user('Start')
        play(session, history)
        const plan = session.submitPlan()
        play(session, later)
        const [before, tokens] = [session.context(), session.tokens()]

        const estimate = await host.estimate()
        expect(await host.instant()).toEqual(estimate)
        expect(tokens - session.tokens()).toBe(estimate.before - estimate.after)
        const tail = before.filter(message => message.seq >= plan.seq)
        expect(session.context().slice(-tail.length)).toEqual(tail)
        await checkInvariants(host, before)

        expect(await host.instant()).toMatchObject({ before: estimate.after, after: estimate.after })
        expect(host.warnings).toEqual([])
        if (estimate.after < estimate.before) wrote++
      }),
      { seed: 8472, numRuns: 80 },
    )
    expect(wrote).toBeGreaterThan(40)
  })
})
