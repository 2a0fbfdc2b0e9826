import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { Diff } from './Diff.tsx'

const meta = {
  component: Diff,
  args: { diff: changed.diff, onLoadWhole: fn() },
} satisfies Meta<typeof Diff>

export default meta
type Story = StoryObj<typeof meta>

export const Lines: Story = {}
export const WithNotes: Story = { args: { diff: { ...changed.diff, notes: ['line-ends', 'not-utf8'] } } }
export const OnlyItsMode: Story = {
  args: { diff: { ...changed.diff, hunks: [], modes: { before: 0o100644, after: 0o100755 } } },
}
export const Binary: Story = { args: { diff: { ...changed.diff, hunks: [], withheld: 'binary' } } }
export const Large: Story = { args: { diff: { ...changed.diff, hunks: [], withheld: 'large' } } }
export const TooLarge: Story = { args: { diff: { ...changed.diff, hunks: [], withheld: 'too-large' } } }
