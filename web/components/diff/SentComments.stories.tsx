import type { Meta, StoryObj } from '@storybook/react-vite'
import * as changed from '../../../test/web/change-fixtures.ts'
import { SentComments } from './SentComments.tsx'

const meta = {
  component: SentComments,
  args: { comments: [changed.comment, changed.strayComment] },
} satisfies Meta<typeof SentComments>

export default meta
type Story = StoryObj<typeof meta>

export const Two: Story = {}
