import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { CardButtons } from './CardButtons.tsx'

const meta = {
  component: CardButtons,
  args: { onOpen: fn() },
} satisfies Meta<typeof CardButtons>

export default meta
type Story = StoryObj<typeof meta>

const model = { name: 'DeepSeek-V4-Pro', effort: 'max' }

export const Usual: Story = {}
export const WithOneClick: Story = {
  args: { oneClick: { disabled: false, model, onApprove: fn() } },
}
export const Remembered: Story = { args: { oneClick: { route: 'compact', model, disabled: false, onApprove: fn() } } }
export const RememberedWithPreview: Story = {
  args: {
    oneClick: { route: 'fresh', model, permission: 'read-only', opensDialog: true, disabled: false, onApprove: fn() },
  },
}
export const Approving: Story = { args: { oneClick: { disabled: true, onApprove: fn() } } }
