// When an executor that has stopped short is sent on, and what is kept of a check's output.
import { describe, expect, test } from 'vitest'
import { nudgePrefix, stallOf } from '../../host/plan/work/stall.ts'

const STEP = { type: 'step' }
const FIRST = { type: 'message', message: { deliveryId: 'first' } }
const TYPED = { type: 'message', message: {} }
const nudge = kind => ({ type: 'reminder', id: `${nudgePrefix(kind)}1` })
const outage = (at, retryAfterMs?) => ({ type: 'turn-end', reason: 'error', at, outage: { retryAfterMs } })
const stall = (entries, turn = {}) =>
  stallOf(
    entries.map((entry, seq) => ({ ...entry, seq })),
    { startSeq: -1, actedSeq: -1, ...turn },
  )

describe('after an outage', () => {
  /** In seconds, if the provider fails every try at once. */
  function waits(retryAfterMs?) {
    const log = [FIRST, STEP, outage(0, retryAfterMs)]
    const found = []
    for (let next = stall(log); next; next = stall(log)) {
      found.push((next.at - log.at(-1).at) / 1000)
      log.push(STEP, nudge('outage'), outage(next.at, retryAfterMs))
    }
    return found
  }

  test.each([
    ['names no delay', undefined, [30, 60, 120, 240, 480, 600, 600, 600, 600]],
    ['asks for 20 minutes', 1_200_000, [1200, 1200, 1200]],
    ['asks for two hours', 7_200_000, []],
    ['keeps asking for 5 s', 5000, [5, 5, 5, 8, 16, 32, 64, 128, 256, 512, 600, 600, 600, 600]],
  ])('a provider that %s is tried for an hour at most', (_, asked, expected) => {
    expect(waits(asked)).toEqual(expected)
  })

  test.each([
    ['the provider has answered', [STEP, nudge('outage'), STEP]],
    ['the user has spoken', [STEP, TYPED]],
    ['the user has clicked Continue', [STEP, nudge('continue')]],
    ['the user has resumed the run', [STEP, nudge('resume')]],
  ])('the hour begins anew once %s', (_, between) => {
    expect(stall([FIRST, STEP, outage(0), ...between, outage(1e7)])).toEqual({ nudge: 'outage', at: 1e7 + 30_000 })
  })
})

describe('a reminder', () => {
  const says = (text, reason = 'completed') => [STEP, { type: 'answer', text }, { type: 'turn-end', reason }]

  test.each([
    ['silence', [FIRST, ...says('All set.')], {}, true],
    ['a question mark in code or an address', [FIRST, ...says('I used `a ? b : c` in /find?q=1.')], {}, true],
    ['an answer that was too long', [FIRST, ...says('', 'max-tokens')], {}, true],
    ['work that the user asked for in a chat', [TYPED, ...says('Mended.')], { actedSeq: 1 }, true],
    ['a chat', [TYPED, ...says('Because.')], {}, false],
    ['a question in bold', [FIRST, ...says('**Which one?** Say so.')], {}, false],
    ['a question that timed out', [FIRST, ...says('Waiting.')], { leftQuestion: true }, false],
    ['a stop', [FIRST, ...says('', 'aborted')], {}, false],
    ['an error that does not pass', [FIRST, ...says('', 'error')], {}, false],
    ['a reminder', [FIRST, nudge('report'), ...says('All set.')], {}, false],
  ])('after %s', (_, entries, turn, reminds) => {
    expect(stall(entries, turn)).toEqual(reminds ? { nudge: 'report' } : undefined)
  })
})
