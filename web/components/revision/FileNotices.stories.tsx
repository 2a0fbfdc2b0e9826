import type { Meta, StoryObj } from '@storybook/react-vite'
import { FileNotices } from './FileNotices.tsx'

const meta = {
  component: FileNotices,
  args: { stale: [] },
} satisfies Meta<typeof FileNotices>

export default meta
type Story = StoryObj<typeof meta>

export const Stale: Story = {
  args: {
    stale: [
      { path: 'src/queue.ts', deleted: true },
      { path: 'src/upload.ts', deleted: false },
    ],
  },
}
export const Undated: Story = { args: { undated: { since: Date.UTC(2026, 0, 5), absent: ['src/retry.ts'] } } }
