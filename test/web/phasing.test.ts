import { expect, test } from 'vitest'
import { divisionOf } from '../../web/plan/carry-division.ts'
import { sittingsOf } from '../../web/plan/division.ts'
import { migratedDivision } from '../../web/plan/migrate.ts'
import { requestOf } from '../../web/plan/phasing.ts'
import { arranged, halfDone } from './phase-fixtures.ts'

const four = [10, 20, 30, 40].map(line => ({ title: `At ${line}`, line }))
const placesIn = division => sittingsOf(four, division).map(({ places }) => places)

test.each([
  [{}, [[0], [1], [2], [3]]],
  [{ joins: { 20: true, 30: true } }, [[0, 1, 2], [3]]],
  [{ ticks: { 20: false }, joins: { 20: true, 30: true } }, [[0, 2], [3]]],
  [{ ticks: { 10: false }, joins: { 20: true } }, [[1], [2], [3]]],
])('%j divides four phases into %j', (division, places) => {
  expect(placesIn(division)).toEqual(places)
})

test('after an edit the choices follow their phases, and those of a phase that is gone are named', () => {
  const headings = [{ title: 'Notes', line: 50 }]
  const chosen = {
    ...divisionOf('first', undefined, { found: four, headings }),
    starts: [50],
    ticks: { 10: false },
    joins: { 30: true },
    checks: { '20+30': 'make 两个', '40': 'make gone' },
    pauses: { '20+30': true },
  }
  const found = [...four.slice(0, 3), { title: 'Renamed', line: 40 }].map(one => ({ ...one, line: one.line + 10 }))
  const division = divisionOf('edited', chosen, { found, headings: [{ title: 'Notes', line: 61 }] })
  expect(division).toMatchObject({ plan: 'edited', starts: [61], lost: ['At 40'] })
  expect(sittingsOf(found, division)).toMatchObject([
    { title: 'At 20 + At 30', check: 'make 两个', pause: true },
    { title: 'Renamed', check: '', pause: false },
  ])
  expect(divisionOf('edited', division, { found }).lost).toBeUndefined()
})

test.each([
  [[5, 15], { 15: false }, []],
  [[5, 15, 25], {}, ['Tests']],
])('phases that share a title keep their choices only while there are as many: %j', (lines, ticks, lost) => {
  const offerAt = some => ({ found: some.map(line => ({ title: 'Tests', line })) })
  const chosen = { ...divisionOf('first', undefined, offerAt([1, 9])), ticks: { 9: false } }
  const division = divisionOf('edited', chosen, offerAt(lines))
  expect([division.ticks, division.lost]).toEqual([ticks, lost])
})

test('a division that version 0.3 kept still holds, and is dropped when the plan is edited', () => {
  const kept = migratedDivision({ plan: 'plan', skipped: [1], joined: [2] }, four)
  expect(placesIn(divisionOf('plan', kept, { found: four }))).toEqual([[0, 2], [3]])
  expect(placesIn(divisionOf('edited', kept, { found: four }))).toHaveLength(4)
})

test('joined phases share the checks and the pause of both, with what the user typed for either', () => {
  const [joined] = sittingsOf(halfDone.found, { plan: '', joins: { 15: true }, checks: { 9: 'make test' } })
  expect(joined).toMatchObject({ check: 'make test\n---\ncd web && npm test', pause: true })
})

test("the last phase's pause is sent too, for the phase that may be added after it", () => {
  const found = halfDone.found.slice(0, 2).map(phase => ({ ...phase, done: false }))
  expect(requestOf(arranged({ phased: true }, { found })).pauseAfter).toEqual([1])
})

test.each([
  ['one that the user typed', { check: 'make 全部' }, 'make 全部'],
  ['one that is switched off', { check: 'make 全部', checked: false }, ''],
  ["the plan's own", { check: 'npm test' }, ''],
])("of the whole plan's checks, only one that the user typed goes to the last phase: %s", (_, phasing, last) => {
  const { checks } = requestOf(arranged({ ...phasing, phased: true }))
  expect(checks).toEqual(['npm test -- store', 'cd web && npm test', last])
})
