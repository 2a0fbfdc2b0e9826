import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { checkFailed } from '../../../test/web/check-fixtures.ts'
import * as runs from '../../../test/web/run-fixtures.ts'
import { PhaseActions } from './PhaseActions.tsx'

const meta = {
  component: PhaseActions,
  args: {
    run: runs.undoable,
    position: 0,
    busy: false,
    onMarkDone: fn(),
    onWithdraw: fn(),
    onUndo: fn(),
    onRedo: fn(),
  },
} satisfies Meta<typeof PhaseActions>

export default meta
type Story = StoryObj<typeof meta>

export const Done: Story = {}
export const Stopped: Story = { args: { run: runs.run(checkFailed), position: 1 } }
