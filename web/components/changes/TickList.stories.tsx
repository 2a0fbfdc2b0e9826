import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { TickList } from './TickList.tsx'

const meta = {
  component: TickList,
  args: {
    title: 'To be restored',
    files: changed.undoPreview.files,
    verbOf: () => 'Restore',
    ticked: new Set(['src/backoff.ts', 'src/upload.ts']),
    onTick: fn(),
  },
} satisfies Meta<typeof TickList>

export default meta
type Story = StoryObj<typeof meta>

export const SomeTicked: Story = {}
export const Blocked: Story = { args: { files: changed.manyFiles(2, 'blocked') } }
