import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { Outcome } from './Outcome.tsx'

const meta = {
  component: Outcome,
  args: {
    sourceId: 'source',
    standing: { state: 'executed', sessionId: 'target' },
    model: 'DeepSeek-V4-Pro · Max',
    retrying: false,
    onRetry: fn(),
    onOpenSession: fn(),
  },
} satisfies Meta<typeof Outcome>

export default meta
type Story = StoryObj<typeof meta>

export const RanElsewhere: Story = {}
export const RanHere: Story = { args: { standing: { state: 'executed', sessionId: 'source' } } }
export const LostTheRace: Story = { args: { problem: { code: 'already-handled' } } }
export const StartedWithWarnings: Story = {
  args: { warnings: [{ code: 'title-failed' }, { code: 'session-not-opened' }] },
}
export const Stalled: Story = { args: { standing: { state: 'stalled', failure: { code: 'interrupted' } } } }
export const Retrying: Story = { args: { ...Stalled.args, retrying: true } }
export const Uncertain: Story = { args: { standing: { state: 'uncertain', sessionId: 'target' } } }
export const BeganAndFailed: Story = {
  args: {
    standing: { state: 'executed', sessionId: 'target' },
    runFailure: { code: 'executor-failed', detail: 'HTTP 401' },
  },
}
