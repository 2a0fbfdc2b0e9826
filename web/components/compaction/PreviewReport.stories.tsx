import type { Meta, StoryObj } from '@storybook/react-vite'
import { savings, state } from '../../../test/web/compaction-fixtures.ts'
import { PreviewReport } from './PreviewReport.tsx'

const meta = {
  component: PreviewReport,
  args: { savings, methods: state().methods, open() {}, showMore() {} },
} satisfies Meta<typeof PreviewReport>

export default meta
type Story = StoryObj<typeof meta>

export const Saving: Story = {}
export const NothingToHide: Story = { args: { savings: { ...savings, after: savings.before, steps: [] } } }
