import type { Meta, StoryObj } from '@storybook/react-vite'
import { plan } from '../../../test/web/fixtures.ts'
import { RenderedPlan } from './RenderedPlan.tsx'

const meta = { component: RenderedPlan, args: { text: plan } } satisfies Meta<typeof RenderedPlan>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const OneLongLine: Story = { args: { text: '步骤 '.repeat(7000) } }
export const WithTodos: Story = {
  args: { text: `---\ntodos:\n  - content: Add it\n    status: pending\n---\n${plan}` },
}
