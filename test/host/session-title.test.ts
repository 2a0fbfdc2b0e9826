import { expect, test } from 'vitest'
import { phaseSessionTitle } from '../../host/plan/runs/session-title.ts'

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
