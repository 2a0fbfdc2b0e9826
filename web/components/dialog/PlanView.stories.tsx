import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../../test/web/fixtures.ts'
import { pressing } from '../../../test/web/play.ts'
import { PlanView } from './PlanView.tsx'

const meta = {
  component: PlanView,
  args: { title: fixtures.title, plan: fixtures.plan, previousPlan: null },
} satisfies Meta<typeof PlanView>

export default meta
type Story = StoryObj<typeof meta>

export const Collapsed: Story = {}
export const LongTitle: Story = { args: { title: fixtures.title.repeat(12), previousPlan: fixtures.previousPlan } }
export const Expanded: Story = {
  play: ({ canvas, userEvent }) => userEvent.click(canvas.getByRole('button', { expanded: false })),
}
export const Changes: Story = { args: { previousPlan: fixtures.previousPlan }, play: pressing('plan.changes') }
