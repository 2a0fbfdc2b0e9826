import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { CommentField } from './CommentField.tsx'

const meta = {
  component: CommentField,
  args: { initial: '', onChange: fn(), onDone: fn() },
} satisfies Meta<typeof CommentField>

export default meta
type Story = StoryObj<typeof meta>

export const Empty: Story = {}
export const TooLong: Story = { args: { initial: 'x'.repeat(4001) } }
