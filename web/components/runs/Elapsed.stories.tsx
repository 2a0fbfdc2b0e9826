import type { Meta, StoryObj } from '@storybook/react-vite'
import { Elapsed } from './Elapsed.tsx'

const meta = {
  component: Elapsed,
  args: { from: 0, to: 252_000 },
} satisfies Meta<typeof Elapsed>

export default meta
type Story = StoryObj<typeof meta>

export const Minutes: Story = {}
export const Hours: Story = { args: { to: 4_000_000 } }
export const Counting: Story = { args: { from: Date.now(), to: null } }
