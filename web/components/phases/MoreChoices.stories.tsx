import type { Meta, StoryObj } from '@storybook/react-vite'
import { MoreChoices } from './MoreChoices.tsx'

const meta = {
  component: MoreChoices,
  args: { openAtFirst: false, children: 'The rare choices' },
} satisfies Meta<typeof MoreChoices>

export default meta
type Story = StoryObj<typeof meta>

export const Folded: Story = {}
export const Open: Story = { args: { openAtFirst: true } }
