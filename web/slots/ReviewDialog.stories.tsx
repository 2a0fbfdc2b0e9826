import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../test/web/run-fixtures.ts'
import { ReviewDialog } from './ReviewDialog.tsx'

const meta = {
  component: ReviewDialog,
  args: { sessionId: 'source', run: runs.finished, onSent: fn(), onClose: fn() },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof ReviewDialog>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const PlannerBusy: Story = {
  parameters: {
    replies: {
      'run.reviewPreview': () => ({ text: '…', digest: '', sent: false, obstacle: { code: 'turn-running' } }),
    },
  },
}
