import type { Meta, StoryObj } from '@storybook/react-vite'
import * as edits from '../../../test/web/edit-fixtures.ts'
import { Difference } from './Difference.tsx'

const meta = {
  component: Difference,
  args: edits.difference,
} satisfies Meta<typeof Difference>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const OnlyChecks: Story = { args: { changes: [] } }
export const NoneLeft: Story = { args: { remaining: [] } }
