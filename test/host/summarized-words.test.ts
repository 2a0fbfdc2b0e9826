// What comes back of the user's words once a summary has taken their place.
import { expect, test } from 'vitest'
import { LIMITS, writeCard } from '../../host/contract.ts'
import { latestPlan } from '../../host/plan/plans.ts'
import { restorePlan } from '../../host/session/keeping.ts'
import { wordsForApproval } from '../../host/session/summarized-words.ts'

const PLAN = '# Plan\n\nDo it.'
const services = { preferences: { settings: () => ({ keepPlan: true }) } }

function planning() {
  const entries = []
  let context = []
  let through = -1
  const log = entry => entries.push({ ...entry, seq: entries.length })
  const session = {
    id: 's',
    entries: () => entries,
    inPlanMode: () => false,
    summarizedThrough: () => through,
    holds: text => context.some(held => held.includes(text)),
    remind: text => context.push(text),
  }
  return {
    log,
    say: text => log({ type: 'message', message: { text, images: [] } }),
    submit: () => log({ type: 'plan', callId: 'c', plan: PLAN, origin: { kind: 'review' } }),
    summarize(summary) {
      through = entries.length - 1
      context = [summary]
    },
    approve(language = 'en') {
      const said = wordsForApproval(session, latestPlan('s', entries), language)
      context.push(PLAN, said ?? '')
      log({ type: 'card', text: writeCard({ kind: 'started', route: 'compact', title: 'Plan', note: '', language }) })
      return said
    },
    /** Returns what is added before the next step. */
    step() {
      const { length } = context
      restorePlan(services, session)
      return context.slice(length).join()
    },
  }
}

test.each(['en', 'zh'])('an approval in %s quotes all that a summary took, whole and once', language => {
  const { log, say, submit, summarize, approve, step } = planning()
  const paste = '长'.repeat(LIMITS.repeatedChars + 1)
  const rules = ['never touch legacy/', paste, ...[1, 2, 3, 4, 5, 6].map(number => `rule ${number}`)]
  say('Always use tabs.')
  log({ type: 'plan-mode', active: true })
  rules.forEach(say)
  log({ type: 'answers', answers: [{ question: 'Drop the table?', text: 'No' }] })
  summarize('Nothing much. No rule 1.')
  say('still in the context')
  submit()
  const said = approve(language)
  for (const words of ['Always use tabs.', ...rules, 'Drop the table?', 'No']) expect(said).toContain(`]\n${words}\n`)
  expect(said).not.toContain('still in the context')
  expect(step()).toBe('')
})

test('without a summary nothing is quoted', () => {
  const { log, say, submit, approve, step } = planning()
  log({ type: 'plan-mode', active: true })
  say('never touch legacy/')
  submit()
  expect([approve(), step()]).toEqual([undefined, ''])
})

test('what the executor was told comes back though the summary kept the plan, and once', () => {
  const { say, submit, summarize, approve, step } = planning()
  const long = 'Skip step 3. '.repeat(600)
  submit()
  approve()
  say(long)
  say('no')
  summarize(`There is nothing but ${PLAN}`)
  const reminder = step()
  expect(reminder).toContain(`[1. Message]\n${long}\n\n[2. Message]\nno\n`)
  expect(reminder).not.toContain(PLAN)
  expect(step()).toBe('')
})

test('words for which there is no room are counted, once', () => {
  const { say, submit, summarize, approve, step } = planning()
  submit()
  approve()
  say('x'.repeat(LIMITS.repeatedChars + 1))
  summarize(PLAN)
  expect(step()).toContain("1 of the user's messages (16001 characters)")
  expect(step()).toBe('')
})
