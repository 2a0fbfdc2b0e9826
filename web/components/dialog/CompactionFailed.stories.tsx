import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { CompactionFailed } from './CompactionFailed.tsx'

const meta = {
  component: CompactionFailed,
  args: {
    problem: { code: 'summary-failed', detail: 'HTTP 429: rate limit reached' },
    model: 'DeepSeek-V4-Pro · Max',
    onBack: fn(),
    onCancel: fn(),
    onExecuteAnyway: fn(),
    onRetry: fn(),
  },
} satisfies Meta<typeof CompactionFailed>

export default meta
type Story = StoryObj<typeof meta>

export const SummaryFailed: Story = { args: { onInstant: fn() } }
export const NothingToCompact: Story = { args: { problem: { code: 'nothing-to-compact' } } }
export const Busy: Story = { args: { problem: { code: 'compaction-busy' } } }
export const NoBackend: Story = { args: { problem: { code: 'compaction-unavailable' } } }
export const Cancelled: Story = { args: { problem: { code: 'compaction-cancelled' } } }
export const HistoryTooLarge: Story = { args: { tooLargeFor: 'Acme Small' } }
export const ImagesForATextModel: Story = { args: { imagesInTheWay: true } }
