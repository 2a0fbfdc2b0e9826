import type { Meta, StoryObj } from '@storybook/react-vite'
import * as runs from '../../test/web/run-fixtures.ts'
import { PlanTab } from './PlanTab.tsx'

const meta = {
  component: PlanTab,
  args: { sessionId: 'source' },
  parameters: { replies: runs.replies([runs.run(runs.waiting)]) },
} satisfies Meta<typeof PlanTab>

export default meta
type Story = StoryObj<typeof meta>

export const NoPlan: Story = { parameters: { replies: runs.replies([]) } }
export const BeforeApproval: Story = { parameters: { replies: runs.replies([], { plan: runs.unrun }) } }
export const BetweenPhases: Story = {}
export const InPlace: Story = {
  parameters: { replies: runs.replies([runs.run(runs.done, { position: 0, count: 1 }, { route: 'in-place' })]) },
}
export const TwoRuns: Story = {
  parameters: {
    replies: runs.replies([{ ...runs.run(runs.running), ref: { ...runs.ref, number: 1 } }, runs.finished]),
  },
}
