import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { comment } from '../../../test/web/revision-fixtures.ts'
import { UnsentComments } from './UnsentComments.tsx'

const meta = {
  component: UnsentComments,
  args: { comments: [comment], included: true, onChange: fn() },
} satisfies Meta<typeof UnsentComments>

export default meta
type Story = StoryObj<typeof meta>

export const Included: Story = {}
export const LeftOut: Story = { args: { comments: [comment, comment], included: false } }
