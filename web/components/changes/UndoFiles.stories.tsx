import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { UndoFiles } from './UndoFiles.tsx'

const meta = {
  component: UndoFiles,
  args: { preview: changed.undoPreview, ticked: new Set(['src/backoff.ts', 'src/upload.ts']), onTick: fn() },
} satisfies Meta<typeof UndoFiles>

export default meta
type Story = StoryObj<typeof meta>

export const Files: Story = {}
export const EveryConflict: Story = { args: { preview: changed.everyConflict } }
export const NoFiles: Story = {
  args: { preview: { ...changed.undoPreview, files: [], submodules: ['vendor/lib'] } },
}
export const IgnoredFileMoved: Story = {
  args: {
    preview: {
      ...changed.undoPreview,
      vanished: ['api/local.db'],
      files: [
        { path: 'api/server.js', action: 'restore', conflict: null },
        { path: 'backend/local.db', action: 'delete', conflict: 'only-copy' },
        { path: 'backend/server.js', action: 'delete', conflict: null },
      ],
    },
  },
}
export const CheckpointFailed: Story = {
  args: { preview: { ...changed.undoPreview, gap: { reason: 'disk-full', limit: 180_000_000 } } },
}
