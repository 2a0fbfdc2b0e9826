import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../test/web/run-fixtures.ts'
import { BringBackDialog } from './BringBackDialog.tsx'

const meta = {
  component: BringBackDialog,
  args: { sessionId: 'source', run: runs.ref, at: 1e12, onDone: fn(), onClose: fn() },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof BringBackDialog>

export default meta
type Story = StoryObj<typeof meta>

export const Files: Story = {}
