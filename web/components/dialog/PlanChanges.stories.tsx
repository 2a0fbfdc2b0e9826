import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../../test/web/fixtures.ts'
import { PlanChanges } from './PlanChanges.tsx'

const meta = {
  component: PlanChanges,
  args: { before: fixtures.previousPlan, after: fixtures.plan },
} satisfies Meta<typeof PlanChanges>

export default meta
type Story = StoryObj<typeof meta>

export const Edited: Story = {}
export const Unchanged: Story = { args: { before: fixtures.plan } }
