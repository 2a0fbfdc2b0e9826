import type { Meta, StoryObj } from '@storybook/react-vite'
import { CountedIcon } from './CountedIcon.tsx'

const meta = {
  component: CountedIcon,
  args: { size: 16, count: 2 },
} satisfies Meta<typeof CountedIcon>

export default meta
type Story = StoryObj<typeof meta>

export const Two: Story = {}
export const None: Story = { args: { count: 0 } }
