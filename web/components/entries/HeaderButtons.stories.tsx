import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { HeaderButtons } from './HeaderButtons.tsx'

const meta = {
  component: HeaderButtons,
  args: {
    state: 'unexecuted',
    keepingPlan: false,
    onOpenDialog: fn(),
    onOpenSession: fn(),
    onRetry: fn(),
    onRelease: fn(),
  },
} satisfies Meta<typeof HeaderButtons>

export default meta
type Story = StoryObj<typeof meta>

export const Unexecuted: Story = {}
export const Compacting: Story = { args: { state: 'compacting' } }
export const Starting: Story = { args: { state: 'starting' } }
export const Stalled: Story = { args: { state: 'stalled' } }
export const Uncertain: Story = { args: { state: 'uncertain' } }
export const Elsewhere: Story = { args: { state: 'elsewhere' } }
export const KeepingThePlan: Story = { args: { state: undefined, keepingPlan: true } }
