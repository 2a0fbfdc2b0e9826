import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../test/web/change-fixtures.ts'
import * as runs from '../../test/web/run-fixtures.ts'
import { FileUndone } from './FileUndone.tsx'

const meta = {
  component: FileUndone,
  args: {
    sessionId: 'source',
    run: {
      ...runs.undoable,
      undo: { ...runs.undoable.undo, kept: [{ at: 1e12, position: 0, kind: 'file', path: changed.edited.path }] },
    },
    path: changed.edited.path,
    outcome: { restored: 1, deleted: 0, left: [] },
    onBroughtBack: fn(),
  },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof FileUndone>

export default meta
type Story = StoryObj<typeof meta>

export const Undone: Story = {}
export const LeftAlone: Story = { args: { outcome: { restored: 0, deleted: 0, left: [changed.edited.path] } } }
