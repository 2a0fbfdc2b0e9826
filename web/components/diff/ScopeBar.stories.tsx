import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import * as runs from '../../../test/web/run-fixtures.ts'
import { ScopeBar } from './ScopeBar.tsx'

const meta = {
  component: ScopeBar,
  args: { run: runs.undoable, scope: {}, files: [changed.added, changed.edited], onChange: fn() },
} satisfies Meta<typeof ScopeBar>

export default meta
type Story = StoryObj<typeof meta>

export const WholeRun: Story = {}
export const OnePhase: Story = { args: { scope: { position: 0 } } }
export const AfterFailedCheck: Story = {
  args: {
    scope: { position: 0, afterFailure: true },
    changes: [{ ...changed.files.phases[0]!, afterFailure: [changed.edited] }],
    files: [changed.edited],
  },
}
