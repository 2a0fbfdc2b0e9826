import type { Meta, StoryObj } from '@storybook/react-vite'
import { ContextMeter } from './ContextMeter.tsx'

const meta = {
  component: ContextMeter,
  args: { label: 'Context in place', tokens: 84_210, largest: 100_000, contextWindow: null },
} satisfies Meta<typeof ContextMeter>

export default meta
type Story = StoryObj<typeof meta>

export const NotCached: Story = {}
export const MostlyCached: Story = { args: { cached: 81_000 } }
export const Guess: Story = { args: { guess: true } }
export const NearTheWindow: Story = { args: { contextWindow: 128_000 } }
export const OverTheWindow: Story = { args: { contextWindow: 32_000 } }
export const NoEstimate: Story = { args: { tokens: null } }
