import type { Meta, StoryObj } from '@storybook/react-vite'
import { StateMark } from './StateMark.tsx'

const meta = {
  component: StateMark,
  args: { mark: 'busy' },
} satisfies Meta<typeof StateMark>

export default meta
type Story = StoryObj<typeof meta>

export const Running: Story = {}
export const Waiting: Story = { args: { mark: 'idle' } }
export const Blocked: Story = { args: { mark: 'warning' } }
