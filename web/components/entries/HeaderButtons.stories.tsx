import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { HeaderButtons } from './HeaderButtons.tsx'

const meta = {
  component: HeaderButtons,
  args: {
    sessionId: 'source',
    standing: { state: 'pending' },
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
export const Compacting: Story = { args: { standing: { state: 'working', stage: 'compacting' } } }
export const Starting: Story = { args: { standing: { state: 'working', stage: 'starting' } } }
export const Stalled: Story = {
  args: { retryModel: 'DeepSeek-V4-Pro', standing: { state: 'stalled', failure: { code: 'interrupted' } } },
}
export const Uncertain: Story = { args: { standing: { state: 'uncertain', sessionId: 'target' } } }
export const Elsewhere: Story = { args: { standing: { state: 'executed', sessionId: 'target' } } }
export const KeepingThePlan: Story = { args: { standing: undefined, keepingPlan: true } }
export const InAFreshSession: Story = { args: { ...KeepingThePlan.args, plannerId: 'planner' } }
export const NoteLeftBehind: Story = { args: { ...Elsewhere.args, unsent: ['note'] } }
export const TypingLeftBehind: Story = { args: { ...Elsewhere.args, typingLeft: true } }
export const LeftBehind: Story = {
  args: {
    standing: { state: 'executed', sessionId: 'source' },
    unsent: ['edit', 'comments', 'note'],
    modelUnused: true,
  },
}
export const SummaryFailed: Story = {
  args: { standing: { state: 'reopenable', turnRunning: false }, summaryFailed: true },
}
