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
export const Reopened: Story = {
  args: { dropped: ['Phase 3: Page'], reopened: [{ title: 'Phase 1: Store', boxes: ['Index the <b>name</b>.'] }] },
}
