import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { OtherPlan } from './OtherPlan.tsx'

const meta = {
  component: OtherPlan,
  args: { plan: fixtures.planStatus(), disabled: false, onSwitch: fn() },
} satisfies Meta<typeof OtherPlan>

export default meta
type Story = StoryObj<typeof meta>

export const Submitted: Story = {}
export const LaterAnswer: Story = {
  args: { plan: { review: fixtures.review, title: 'Thoughts', origin: { kind: 'answer' } } },
}
