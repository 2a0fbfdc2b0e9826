import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { ConfirmEnd } from './ConfirmEnd.tsx'

const meta = {
  component: ConfirmEnd,
  args: { onConfirm: fn(), onClose: fn() },
} satisfies Meta<typeof ConfirmEnd>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const InMidUndo: Story = { args: { undoing: true } }
