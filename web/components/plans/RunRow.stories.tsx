import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as plans from '../../../test/web/plans-fixtures.ts'
import { RunRow } from './RunRow.tsx'

const meta = {
  component: RunRow,
  args: { run: plans.running, onOpen: fn(), onResume: fn() },
  decorators: [
    Story => (
      <ul style={{ padding: 0, listStyle: 'none' }}>
        <Story />
      </ul>
    ),
  ],
} satisfies Meta<typeof RunRow>

export default meta
type Story = StoryObj<typeof meta>

export const Running: Story = {}
export const CutOff: Story = { args: { run: plans.cutOff } }
export const WaitingOutAnOutage: Story = { args: { run: plans.retrying } }
export const CheckFailedSince: Story = { args: { run: plans.checkFailedSince } }
export const UndoUnfinished: Story = { args: { run: plans.undoUnfinished } }
