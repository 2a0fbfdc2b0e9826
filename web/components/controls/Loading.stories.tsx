import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { Loading } from './Loading.tsx'

const meta = {
  component: Loading,
  args: { problem: undefined, onRetry: fn() },
} satisfies Meta<typeof Loading>

export default meta
type Story = StoryObj<typeof meta>

export const Waiting: Story = {}
export const Failed: Story = { args: { problem: { code: 'unreachable', detail: 'Failed to fetch' } } }
