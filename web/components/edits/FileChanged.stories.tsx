import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as edits from '../../../test/web/edit-fixtures.ts'
import { FileChanged } from './FileChanged.tsx'

const meta = {
  component: FileChanged,
  args: { change: edits.fileChange, busy: false, onAnswer: fn() },
} satisfies Meta<typeof FileChanged>

export default meta
type Story = StoryObj<typeof meta>

export const Changed: Story = {}
export const Unreadable: Story = {
  args: { change: { ...edits.fileChange, difference: null, obstacle: { code: 'file-not-text' } } },
}
