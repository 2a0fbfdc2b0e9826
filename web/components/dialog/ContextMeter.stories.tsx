import type { Meta, StoryObj } from '@storybook/react-vite'
import { ContextMeter } from './ContextMeter.tsx'

const meta = {
  component: ContextMeter,
  args: { label: 'Context in place', tokens: 84_210, contextWindow: 256_000, largest: 100_000 },
} satisfies Meta<typeof ContextMeter>

export default meta
type Story = StoryObj<typeof meta>

export const Estimate: Story = {}
export const UpperBound: Story = { args: { upperBound: true } }
export const OverTheWindow: Story = { args: { contextWindow: 32_000 } }
export const UnknownWindow: Story = { args: { contextWindow: null } }
export const Pending: Story = { args: { tokens: undefined } }
export const NoEstimate: Story = { args: { tokens: null } }
