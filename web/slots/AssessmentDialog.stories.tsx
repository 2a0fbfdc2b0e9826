import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../test/web/run-fixtures.ts'
import { AssessmentDialog } from './AssessmentDialog.tsx'

const meta = {
  component: AssessmentDialog,
  args: { sessionId: 'source', run: runs.finished, onSent: fn(), onClose: fn() },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof AssessmentDialog>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const PlannerBusy: Story = {
  parameters: {
    replies: {
      'run.reviewPreview': () => ({ ...runs.assessment, obstacle: { code: 'turn-running' } }),
    },
  },
}
