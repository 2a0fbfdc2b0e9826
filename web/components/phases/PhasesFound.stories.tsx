import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { PhasesFound } from './PhasesFound.tsx'

const meta = {
  component: PhasesFound,
  args: { count: 4, done: 0, primary: false, disabled: false, onChoose: fn() },
} satisfies Meta<typeof PhasesFound>

export default meta
type Story = StoryObj<typeof meta>

export const Offered: Story = {}
export const HalfDoneAndAdvised: Story = { args: { done: 2, primary: true } }
