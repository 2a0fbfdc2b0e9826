import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { Compacting } from './Compacting.tsx'

const meta = {
  component: Compacting,
  args: { onCancel: fn() },
} satisfies Meta<typeof Compacting>

export default meta
type Story = StoryObj<typeof meta>

export const Running: Story = {}
export const CancelFailed: Story = { args: { problem: { code: 'unreachable' } } }
