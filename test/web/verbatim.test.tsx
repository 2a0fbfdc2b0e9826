import { render, screen } from '@testing-library/react'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Verbatim } from '../../web/components/controls/Verbatim.tsx'
import { PhaseRow } from '../../web/components/runs/PhaseRow.tsx'
import { silent } from './run-fixtures.ts'
import { renderWithHost } from './render.tsx'

const run = fc
  .tuple(fc.constantFrom('步骤 ', '🙂', 'x', '\r\n', 'a line\n'), fc.nat(3000))
  .map(([text, times]) => text.repeat(times))

test('any text is shown whole, in blocks small enough to lay out quickly', () => {
  fc.assert(
    fc.property(fc.array(run, { maxLength: 5 }), runs => {
      const { container, unmount } = render(<Verbatim text={runs.join('')} />)
      const blocks = [...container.firstChild.childNodes].map(block => block.textContent)
      unmount()
      expect(blocks.join('')).toBe(runs.join(''))
      expect(blocks.filter(block => [...block].length > 2000 || !block.isWellFormed())).toEqual([])
    }),
    { seed: 1, numRuns: 40 },
  )
})

test("an executor's last answer is drawn as Markdown, and the user's note as typed", () => {
  const phase = { ...silent, answer: 'Keep the **old** format?', note: 'Skip **step 3**' }
  renderWithHost(<PhaseRow name="1/3 Retry" phase={phase} here={false} startsOpen onOpenSession={() => {}} />)
  expect(screen.getByText('old').tagName).toBe('STRONG')
  expect(screen.getByText('Skip **step 3**')).toBeVisible()
})
