import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../../test/web/fixtures.ts'
import { PlanText } from './PlanText.tsx'

const meta = {
  component: PlanText,
  args: { heading: 'The plan as it ran', title: fixtures.title, plan: fixtures.plan },
} satisfies Meta<typeof PlanText>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
