import type { Meta, StoryObj } from '@storybook/react-vite'
import { forecast } from '../../../test/web/advice-fixtures.ts'
import { Reason } from './Reason.tsx'

const meta = {
  component: Reason,
  args: { advice: { way: 'in-place', reason: 'cached' }, forecast },
} satisfies Meta<typeof Reason>

export default meta
type Story = StoryObj<typeof meta>

export const Cached: Story = {}
export const Uncached: Story = { args: { advice: { way: 'instant', reason: 'instant', burden: 'uncached' } } }
export const BriefPlan: Story = { args: { advice: { way: 'summary', reason: 'summary', burden: 'long' } } }
