// These feed our reader the events that the source of later DSH releases shows. They prove nothing about those releases.
import { expect, test } from 'vitest'
import { LogReader } from '../../host/dsh/log/reader.ts'
import { roundOf, stallOf } from '../../host/plan/work/stall.ts'

const HOUR = 3_600_000

function failedTurn(turn, time, ...opening) {
  const reason = { kind: 'error', error: { code: 'SERVER', message: 'Down', status: 503 } }
  return [
    { type: 'turn/start', data: { turn } },
    { type: 'step/start', data: { turn, step: 1 } },
    ...opening,
    { type: 'step/end', data: { turn, step: 1 } },
    { type: 'turn/end', data: { turn, reason } },
  ].map(event => ({ ...event, time }))
}

function read(...turns) {
  const events = turns.flat().map((event, seq) => ({ ...event, seq }))
  const session = { seq: events.length, snapshotEvents: from => events.slice(from) }
  const log = new LogReader(session, () => '', { known: seq => seq })
  return { round: roundOf(log.entries()), stall: stallOf(log.entries(), log.turns().at(-1)) }
}

test('DSH’s own Continue gives a check its tries again, and a provider another hour', () => {
  const retry = { type: 'agent/retry', data: { turn: 2, step: 1, inputId: 'input', source: { kind: 'retry' } } }
  expect(read(failedTurn(1, 0), failedTurn(2, HOUR))).toEqual({ round: 0, stall: undefined })
  expect(read(failedTurn(1, 0), failedTurn(2, HOUR, retry))).toEqual({
    round: 6,
    stall: { nudge: 'outage', at: HOUR + 30_000 },
  })
})
