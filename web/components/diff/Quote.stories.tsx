import type { Meta, StoryObj } from '@storybook/react-vite'
import * as changed from '../../../test/web/change-fixtures.ts'
import { Quote } from './Quote.tsx'

const meta = {
  component: Quote,
  args: { comment: changed.comment },
} satisfies Meta<typeof Quote>

export default meta
type Story = StoryObj<typeof meta>

export const AddedLine: Story = {}
export const RemovedLine: Story = { args: { comment: changed.strayComment } }
