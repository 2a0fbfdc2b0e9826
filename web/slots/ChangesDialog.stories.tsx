import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../test/web/change-fixtures.ts'
import * as runs from '../../test/web/run-fixtures.ts'
import { ChangesDialog } from './ChangesDialog.tsx'

const meta = {
  component: ChangesDialog,
  args: { sessionId: 'source', run: runs.undoable, opened: {}, onOpenSession: fn(), onStarted: fn(), onClose: fn() },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof ChangesDialog>

export default meta
type Story = StoryObj<typeof meta>

export const WholeRun: Story = {}
export const OnePhase: Story = { args: { opened: { path: changed.edited.path, position: 0 } } }
export const WithComments: Story = { args: { run: runs.commented } }
