import type { Meta, StoryObj } from '@storybook/react-vite'
import * as runs from '../../test/web/run-fixtures.ts'
import { UndoKept } from './UndoKept.tsx'

const meta = {
  component: UndoKept,
  args: { sessionId: 'source', run: runs.withKept },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof UndoKept>

export default meta
type Story = StoryObj<typeof meta>

export const Folded: Story = {}
