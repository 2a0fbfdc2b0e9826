import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { revision } from '../../../test/web/revision-fixtures.ts'
import { PlanNotices } from './PlanNotices.tsx'

const meta = {
  component: PlanNotices,
  args: {
    origin: { kind: 'review' },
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
export const FromAFile: Story = { args: { origin: { kind: 'file', path: 'docs/上传 计划.md' } } }
export const EarlierEdit: Story = { args: { earlierRevision: revision } }
export const UnusedEdit: Story = { args: { unusedEdit: true } }
export const Discarded: Story = { args: { undo: { onUndo: fn(), onDismiss: fn() } } }
export const Unreadable: Story = {
  args: { unreadable: { code: 'storage-damaged', detail: '/home/ada/.dsh/storages/great_plan_revisions.json' } },
}
