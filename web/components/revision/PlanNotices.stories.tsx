import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { revision } from '../../../test/web/revision-fixtures.ts'
import { PlanNotices } from './PlanNotices.tsx'

const meta = {
  component: PlanNotices,
  args: {
    origin: { kind: 'review' },
    stale: [],
    earlierRevision: null,
    unusedEdit: false,
    busy: false,
    onUseEarlier: fn(),
    onDiscardEarlier: fn(),
    onResumeEdit: fn(),
    onDiscardUnused: fn(),
  },
} satisfies Meta<typeof PlanNotices>

export default meta
type Story = StoryObj<typeof meta>

export const FromAnAnswer: Story = { args: { origin: { kind: 'answer' } } }
export const FromAStaleFile: Story = {
  args: {
    origin: { kind: 'file', path: 'docs/上传 计划.md' },
    stale: [
      { path: 'src/queue.ts', deleted: true },
      { path: 'src/upload.ts', deleted: false },
    ],
  },
}
export const EarlierEdit: Story = { args: { earlierRevision: revision } }
export const UnusedEdit: Story = { args: { unusedEdit: true } }
