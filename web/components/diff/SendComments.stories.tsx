import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { SendComments } from './SendComments.tsx'

const meta = {
  component: SendComments,
  args: { count: 2, obstacle: null, onSend: fn() },
} satisfies Meta<typeof SendComments>

export default meta
type Story = StoryObj<typeof meta>

export const Ready: Story = {}
export const None: Story = { args: { count: 0 } }
export const Unfinished: Story = { args: { obstacle: 'unfinished' } }
export const PastTheTokenLimit: Story = { args: { obstacle: 'token-limit' } }
