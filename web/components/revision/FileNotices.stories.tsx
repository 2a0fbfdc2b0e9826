import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { FileNotices } from './FileNotices.tsx'

const meta = {
  component: FileNotices,
  args: { stale: [], busy: false, onReread: fn() },
} satisfies Meta<typeof FileNotices>

export default meta
type Story = StoryObj<typeof meta>

export const Changed: Story = { args: { file: { state: 'changed' } } }
export const Gone: Story = {
  args: { file: { state: 'unreadable', failure: { code: 'file-missing', detail: 'docs/上传 计划.md' } } },
}
export const Stale: Story = {
  args: {
    stale: [
      { path: 'src/queue.ts', deleted: true },
      { path: 'src/upload.ts', deleted: false },
    ],
  },
}
export const Undated: Story = { args: { undated: { since: Date.UTC(2026, 0, 5), absent: ['src/retry.ts'] } } }
