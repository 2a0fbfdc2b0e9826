import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { PlanFileChange } from './PlanFileChange.tsx'

const meta = {
  component: PlanFileChange,
  args: { change: { state: 'changed' }, busy: false, onReread: fn(), onUse: fn() },
} satisfies Meta<typeof PlanFileChange>

export default meta
type Story = StoryObj<typeof meta>

const path = 'docs/上传 计划.md'

export const SinceRead: Story = {}
export const SinceSaved: Story = { args: { change: { state: 'changed', saved: { path, text: '# Plan' } } } }
export const Gone: Story = {
  args: { change: { state: 'unreadable', failure: { code: 'file-missing', detail: path } } },
}
