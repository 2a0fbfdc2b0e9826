import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { Comments } from './Comments.tsx'

const meta = {
  component: Comments,
  args: { comments: [changed.comment], onEdit: fn(), onChange: fn() },
} satisfies Meta<typeof Comments>

export default meta
type Story = StoryObj<typeof meta>

export const Saved: Story = {}
export const Open: Story = { args: { editing: changed.comment.id } }
export const Apart: Story = { args: { apart: true } }
