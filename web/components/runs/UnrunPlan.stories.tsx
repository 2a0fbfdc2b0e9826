import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { UnrunPlan } from './UnrunPlan.tsx'

const meta = {
  component: UnrunPlan,
  args: { plan: runs.unrun, onOpenDialog: fn() },
} satisfies Meta<typeof UnrunPlan>

export default meta
type Story = StoryObj<typeof meta>

export const Pending: Story = {}
export const Stalled: Story = {
  args: { plan: { ...runs.unrun, standing: { state: 'stalled', failure: { code: 'interrupted' } } } },
}
