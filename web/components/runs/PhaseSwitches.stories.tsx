import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { PhaseSwitches } from './PhaseSwitches.tsx'

const meta = {
  component: PhaseSwitches,
  args: { sessions: 3, phased: false, automatic: false, onChange: fn() },
} satisfies Meta<typeof PhaseSwitches>

export default meta
type Story = StoryObj<typeof meta>

export const Off: Story = {}
export const Unavailable: Story = { args: { obstacle: { code: 'unsupported-host' } } }
