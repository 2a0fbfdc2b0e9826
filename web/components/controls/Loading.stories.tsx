import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { Loading } from './Loading.tsx'

const meta = {
  component: Loading,
  args: { query: { error: null, refetch: fn() } },
} satisfies Meta<typeof Loading>

export default meta
type Story = StoryObj<typeof meta>

export const Waiting: Story = {}
export const Failed: Story = { args: { query: { error: new Error('Failed to fetch'), refetch: fn() } } }
