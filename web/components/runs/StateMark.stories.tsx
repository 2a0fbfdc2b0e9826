import type { Meta, StoryObj } from '@storybook/react-vite'
import { StateMark } from './StateMark.tsx'

const meta = {
  component: StateMark,
  args: { state: 'running' },
} satisfies Meta<typeof StateMark>

export default meta
type Story = StoryObj<typeof meta>

export const Running: Story = {}
export const Waiting: Story = { args: { state: 'waiting' } }
export const Blocked: Story = { args: { state: 'blocked' } }
