import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { RouteCard } from './RouteCard.tsx'

const meta = {
  component: RouteCard,
  args: {
    route: 'in-place',
    description: 'Continues here, with the whole conversation.',
    primary: false,
    disabled: false,
    onChoose: fn(),
  },
} satisfies Meta<typeof RouteCard>

export default meta
type Story = StoryObj<typeof meta>

export const Plain: Story = {}
export const Recommended: Story = { args: { tag: 'Recommended', primary: true } }
export const Disabled: Story = { args: { disabled: true } }
