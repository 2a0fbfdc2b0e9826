import type { Meta, StoryObj } from '@storybook/react-vite'
import { Elapsed } from './Elapsed.tsx'

const meta = {
  component: Elapsed,
  args: { startedAt: 0, worked: { ms: 252_000, since: null } },
} satisfies Meta<typeof Elapsed>

export default meta
type Story = StoryObj<typeof meta>

export const Minutes: Story = {}
export const Hours: Story = { args: { worked: { ms: 4_000_000, since: null } } }
export const Counting: Story = { args: { worked: { ms: 0, since: Date.now() } } }
