import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { EditorNotices } from './EditorNotices.tsx'

const meta = {
  component: EditorNotices,
  args: { newDraft: false, overtaken: false, onDropOwn: fn(), onKeepOwn: fn() },
} satisfies Meta<typeof EditorNotices>

export default meta
type Story = StoryObj<typeof meta>

export const NewDraft: Story = { args: { newDraft: true } }
export const Overtaken: Story = { args: { overtaken: true } }
export const NotKept: Story = { args: { notKept: 'QuotaExceededError' } }
