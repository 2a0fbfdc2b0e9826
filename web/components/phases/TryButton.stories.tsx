import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { TryButton } from './TryButton.tsx'

const meta = {
  component: TryButton,
  args: { trials: { commands: [{ command: 'npm test' }], start: fn(), stop: fn() } },
} satisfies Meta<typeof TryButton>

export default meta
type Story = StoryObj<typeof meta>

export const Idle: Story = {}
export const Trying: Story = { args: { trials: { ...meta.args.trials, running: 'npm test' } } }
