import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { DiffNotes } from './DiffNotes.tsx'

const meta = {
  component: DiffNotes,
  args: { diff: { ...changed.diff, notes: ['line-ends', 'not-utf8'] }, onLoadWhole: fn() },
} satisfies Meta<typeof DiffNotes>

export default meta
type Story = StoryObj<typeof meta>

export const Notes: Story = {}
export const Crlf: Story = { args: { diff: { ...changed.diff, notes: ['crlf'] } } }
export const OnlyItsMode: Story = {
  args: { diff: { ...changed.diff, hunks: [], modes: { before: 0o100644, after: 0o100755 } } },
}
export const Binary: Story = { args: { diff: { ...changed.diff, hunks: [], withheld: 'binary' } } }
export const Large: Story = { args: { diff: { ...changed.diff, hunks: [], withheld: 'large' } } }
export const TooLarge: Story = { args: { diff: { ...changed.diff, hunks: [], withheld: 'too-large' } } }
