import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { NotifySwitch } from './NotifySwitch.tsx'

const meta = {
  component: NotifySwitch,
  args: { consent: 'off', onChange: fn() },
} satisfies Meta<typeof NotifySwitch>

export default meta
type Story = StoryObj<typeof meta>

export const Off: Story = {}
export const On: Story = { args: { consent: 'on' } }
export const Blocked: Story = { args: { consent: 'blocked' } }
export const Unsupported: Story = { args: { consent: 'unsupported' } }
