import { expect, test } from 'vitest'
import { phaseSessionTitle } from '../../host/plan/phases/session-title.ts'

const FAMILY = '👨‍👩‍👧'

test.each([
  ['2/5 Store', 'Build the shop', '2/5 Store · Build the shop'],
  [`2/5 ${'a'.repeat(99)}`, 'Shop', `2/5 ${'a'.repeat(65)}… · Shop`],
  ['2/5 Store', 'b'.repeat(99), `2/5 Store · ${'b'.repeat(64)}…`],
  [`2/5 ${'店'.repeat(40)}`, '建'.repeat(40), `2/5 ${'店'.repeat(10)}… · ${'建'.repeat(12)}…`],
  ['2/5 Store', FAMILY.repeat(9), `2/5 Store · ${FAMILY.repeat(3)}…`],
])('both the phase and the plan fit in the 80 bytes that DSH keeps: %#', (phase, plan, title) => {
  expect(phaseSessionTitle(phase, plan)).toBe(title)
  expect(Buffer.byteLength(title)).toBeLessThanOrEqual(80)
})

test.each([
  ['2/5 Store', 'Shop', 1, 0, '2/5 Store (2) · Shop'],
  ['2/5 Store', 'Shop', 0, 2, '2/5 Store · Shop (3)'],
  [`2/5 ${'a'.repeat(99)}`, 'b'.repeat(99), 1, 1, `2/5 ${'a'.repeat(27)}… (2) · ${'b'.repeat(31)}… (2)`],
])('a redone phase and a repeated run are numbered, however long the names: %#', (phase, plan, attempt, run, title) => {
  expect(phaseSessionTitle(phase, plan, attempt, run)).toBe(title)
  expect(Buffer.byteLength(title)).toBeLessThanOrEqual(80)
})
