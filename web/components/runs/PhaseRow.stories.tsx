import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { PhaseRow } from './PhaseRow.tsx'

const meta = {
  component: PhaseRow,
  args: { name: '1/3 Retry in the client', phase: runs.done, here: false, startsOpen: true, onOpenSession: fn() },
  decorators: [
    Story => (
      <ol>
        <Story />
      </ol>
    ),
  ],
} satisfies Meta<typeof PhaseRow>

export default meta
type Story = StoryObj<typeof meta>

export const Done: Story = {}
export const Running: Story = { args: { phase: runs.running, here: true } }
export const RedoneAndMarked: Story = {
  args: {
    phase: { ...runs.silent, state: 'done', reason: null, marked: true, earlier: ['first'], note: 'Skip the docs.' },
  },
}
export const WaitingOutAnOutage: Story = { args: { phase: runs.retrying } }
export const Interrupted: Story = { args: { phase: runs.interrupted } }
export const Folded: Story = { args: { startsOpen: false } }
