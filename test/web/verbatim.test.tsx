import { render } from '@testing-library/react'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Verbatim } from '../../web/components/controls/Verbatim.tsx'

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
