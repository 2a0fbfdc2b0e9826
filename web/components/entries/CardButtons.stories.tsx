import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { CardButtons } from './CardButtons.tsx'

const meta = {
  component: CardButtons,
  args: { onOpen: fn() },
} satisfies Meta<typeof CardButtons>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const EditWaiting: Story = { args: { waiting: 'edit' } }
export const NoteWaiting: Story = { args: { waiting: 'note' } }
export const WithOneClick: Story = {
  args: { oneClick: { disabled: false, model: 'DeepSeek-V4-Pro · Max', onApprove: fn() } },
}
export const Approving: Story = { args: { oneClick: { disabled: true, onApprove: fn() } } }
