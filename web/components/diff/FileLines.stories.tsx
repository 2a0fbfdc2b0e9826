import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { FileLines } from './FileLines.tsx'

const meta = {
  component: FileLines,
  args: { path: changed.edited.path, hunks: changed.diff.hunks },
} satisfies Meta<typeof FileLines>

export default meta
type Story = StoryObj<typeof meta>

export const Lines: Story = {}
export const WithComments: Story = {
  args: {
    commenting: { comments: [changed.comment, changed.strayComment], onAdd: fn(), onEdit: fn(), onChange: fn() },
  },
}
