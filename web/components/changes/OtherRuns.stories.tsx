import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { other } from '../../../test/web/change-fixtures.ts'
import { OtherRuns } from './OtherRuns.tsx'

const meta = {
  component: OtherRuns,
  args: { runs: [other], why: 'atWork', onOpenSession: fn() },
} satisfies Meta<typeof OtherRuns>

export default meta
type Story = StoryObj<typeof meta>

export const AtWork: Story = {}
export const Brief: Story = { args: { brief: true } }
export const Mixed: Story = { args: { why: 'mixed' } }
