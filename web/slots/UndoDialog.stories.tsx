import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../test/web/change-fixtures.ts'
import * as runs from '../../test/web/run-fixtures.ts'
import { UndoDialog } from './UndoDialog.tsx'

const meta = {
  component: UndoDialog,
  args: { sessionId: 'source', run: runs.undoable, target: 0, onOpenSession: fn(), onUndone: fn(), onClose: fn() },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof UndoDialog>

export default meta
type Story = StoryObj<typeof meta>

export const Phase: Story = {}
export const TheUndo: Story = { args: { run: runs.undone, target: 'reinstate' } }
export const BesideAnotherRun: Story = {
  parameters: { replies: { ...runs.replies([]), 'run.files': () => ({ ...changed.files, others: [changed.other] }) } },
}
export const TheUndoOfAnEditedPhase: Story = {
  args: { run: runs.undone, target: 'reinstate' },
  parameters: {
    replies: {
      ...runs.replies([]),
      'run.reinstatePreview': () => ({ ...changed.undoPreview, positions: [0, 1], stayWaiting: [1] }),
    },
  },
}
export const OnAnotherBranch: Story = {
  parameters: {
    replies: {
      ...runs.replies([]),
      'run.undoPreview': () => ({ ...changed.undoPreview, obstacle: { code: 'other-branch', detail: 'retry' } }),
    },
  },
}
