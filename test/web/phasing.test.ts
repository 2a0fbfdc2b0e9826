import { expect, test } from 'vitest'
import { divisionOf, sittingsOf } from '../../web/plan/division.ts'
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

test('a division is dropped when the plan is edited', () => {
  expect(placesIn(divisionOf('edited', { plan: 'first', ticks: { 10: false } }))).toHaveLength(4)
})

test('a division that version 0.3 kept still holds', () => {
  expect(placesIn(divisionOf('plan', migratedDivision({ plan: 'plan', skipped: [1], joined: [2] }, four)))).toEqual([
    [0, 2],
    [3],
  ])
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
