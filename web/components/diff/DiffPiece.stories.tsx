import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { linesOf } from '../../plan/diff-lines.ts'
import { DiffPiece } from './DiffPiece.tsx'

const meta = {
  component: DiffPiece,
  args: { path: changed.edited.path, lines: linesOf(changed.diff.hunks[0]!), onComment: fn() },
} satisfies Meta<typeof DiffPiece>

export default meta
type Story = StoryObj<typeof meta>

export const Lines: Story = {}
export const LineEnds: Story = {
  args: { marksEnds: true, lines: linesOf({ line: 1, oldLine: 1, lines: ['-echo', '+echo\r'] }) },
}
