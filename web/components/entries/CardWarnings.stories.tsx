import type { Meta, StoryObj } from '@storybook/react-vite'
import { CardWarnings } from './CardWarnings.tsx'

const meta = { component: CardWarnings, args: { omitted: ['edit'] } } satisfies Meta<typeof CardWarnings>

export default meta
type Story = StoryObj<typeof meta>

export const Edit: Story = {}
export const Everything: Story = {
  args: {
    omitted: ['edit', 'typing', 'comments', 'unreadable', 'note', 'file', 'model', 'options'],
    changedCopy: 'docs/上传 计划.md',
  },
}
export const SummaryFailed: Story = { args: { omitted: [], summaryFailed: true } }
